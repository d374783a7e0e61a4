//! The package managers, and how each is kept from removing a package without consent.

use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

use super::plan;
use super::question::{self, Answer};
use crate::command::{self, announce_and_run};

/// What stands between an install and the removal of another package.
enum Safeguard {
    /// We simulate the install, name what it would remove, and ask.
    AptSimulation,
    /// dnf lists its plan and asks. For an absent user, we read that plan before we say yes.
    DnfPlan,
    /// The manager asks about each removal, with No as the default. This flag takes the defaults
    /// for an absent user.
    OwnQuestion(&'static str),
    /// This flag forbids removal.
    Flag(&'static str),
    /// This variable forbids removal.
    Variable(&'static str),
}

/// How an install ended.
pub(super) enum Outcome {
    Installed,
    /// Nothing has changed, because nobody agreed to lose the packages in `removed`.
    Declined {
        removed: String,
        /// The Debian packages that it would have installed, if the manager is apt.
        archives: Option<Vec<String>>,
    },
}

pub(super) struct Manager {
    program: &'static str,
    install: &'static str,
    safeguard: Safeguard,
    /// Fetches the package lists, which a fresh container lacks.
    refresh: Option<&'static str>,
    needs_root: bool,
    /// In the order of [`Package`](super::Package).
    pub names: [Option<&'static str>; 16],
}

const MANAGERS: [Manager; 5] = [
    Manager {
        program: "apt-get",
        install: "install --no-install-recommends",
        safeguard: Safeguard::AptSimulation,
        refresh: Some("update"),
        needs_root: true,
        names: [
            Some("qemu-system-arm"),
            Some("qemu-system-misc"),
            Some("default-jdk-headless"),
            Some("libguava-java"),
            Some("build-essential"),
            Some("clang"),
            Some("gcc-arm-none-eabi"),
            Some("cmake"),
            Some("make"),
            Some("git"),
            Some("tshark"),
            Some("bsdutils"),
            Some("arduino-builder"),
            Some("arduino-core-avr"),
            Some("simavr"),
            Some("libclang-rt-dev"),
        ],
    },
    Manager {
        program: "dnf",
        install: "install",
        safeguard: Safeguard::DnfPlan,
        refresh: None,
        needs_root: true,
        names: [
            Some("qemu-system-arm"),
            Some("qemu-system-riscv"),
            Some("java-devel"),
            Some("guava"),
            Some("gcc-c++"),
            Some("clang"),
            Some("arm-none-eabi-gcc-cs"),
            Some("cmake"),
            Some("make"),
            Some("git"),
            Some("wireshark-cli"),
            Some("/usr/bin/script"),
            None,
            None,
            None,
            Some("compiler-rt"),
        ],
    },
    Manager {
        program: "pacman",
        install: "-S --needed",
        safeguard: Safeguard::OwnQuestion("--noconfirm"),
        refresh: None,
        needs_root: true,
        names: [
            Some("qemu-system-arm"),
            Some("qemu-system-riscv"),
            Some("jdk-openjdk"),
            None,
            Some("gcc"),
            Some("clang"),
            Some("arm-none-eabi-gcc"),
            Some("cmake"),
            Some("make"),
            Some("git"),
            Some("wireshark-cli"),
            Some("util-linux"),
            None,
            None,
            None,
            Some("compiler-rt"),
        ],
    },
    Manager {
        program: "brew",
        install: "install",
        safeguard: Safeguard::Variable("HOMEBREW_NO_INSTALL_CLEANUP"),
        refresh: None,
        needs_root: false,
        names: [
            Some("qemu"),
            Some("qemu"),
            Some("openjdk"),
            None,
            None,
            None,
            Some("arm-none-eabi-gcc"),
            Some("cmake"),
            None,
            Some("git"),
            Some("wireshark"),
            None,
            None,
            None,
            None,
            None,
        ],
    },
    Manager {
        program: "winget",
        install: "install --exact --id",
        safeguard: Safeguard::Flag("--no-upgrade"),
        refresh: None,
        needs_root: false,
        names: [
            Some("SoftwareFreedomConservancy.QEMU"),
            Some("SoftwareFreedomConservancy.QEMU"),
            Some("Microsoft.OpenJDK.21"),
            None,
            None,
            None,
            None,
            None,
            None,
            Some("Git.Git"),
            None,
            None,
            None,
            None,
            None,
            None,
        ],
    },
];

impl Manager {
    /// The one that this machine has.
    pub fn find() -> Option<&'static Self> {
        MANAGERS.iter().find(|m| command::exists(m.program))
    }

    pub fn install(&self, name: &str) -> Result<Outcome> {
        if let Some(refresh) = self.refresh {
            // One unreachable source fails the refresh, yet the install may well succeed.
            announce_and_run(&mut self.command(refresh)).ok();
        }
        let mut install = self.command(self.install);
        install.arg(name);
        match self.safeguard {
            Safeguard::AptSimulation => {
                let plan = self.apt_plan(name)?;
                let removed = plan::removed_by_apt(&plan).join(", ");
                if removed.is_empty() {
                    // The plan may have changed by the time that apt runs.
                    install.args(["-y", "--no-remove"])
                } else if may_remove(name, &removed)? {
                    install.arg("-y")
                } else {
                    let archives = Some(plan::installed_by_apt(&plan));
                    return Ok(Outcome::Declined { removed, archives });
                }
            }
            Safeguard::DnfPlan if question::on_terminal() => &mut install,
            Safeguard::DnfPlan => {
                let removed = plan::removed_by_dnf(&self.dnf_plan(name)?).join(", ");
                if !removed.is_empty() {
                    let archives = None;
                    return Ok(Outcome::Declined { removed, archives });
                }
                install.arg("-y")
            }
            Safeguard::OwnQuestion(flag) => {
                install.args((!question::on_terminal()).then_some(flag))
            }
            Safeguard::Flag(flag) => install.arg(flag),
            Safeguard::Variable(variable) => install.env(variable, "1"),
        };
        announce_and_run(&mut install).map(|()| Outcome::Installed)
    }

    /// The command for a user to type. It leaves the manager's own questions on.
    pub fn by_hand(&self, name: &str) -> String {
        let sudo = if self.needs_sudo() { "sudo " } else { "" };
        format!("{sudo}{} {} {name}", self.program, self.install)
    }

    fn apt_plan(&self, name: &str) -> Result<String> {
        let mut simulation = Command::new(self.program);
        simulation.arg("--simulate").args(self.install.split(' '));
        command::output(simulation.arg(name))
    }

    fn dnf_plan(&self, name: &str) -> Result<String> {
        let mut refusal = self.command(self.install);
        refusal.args([name, "--assumeno"]).env("LC_ALL", "C");
        // Its status says nothing: dnf also fails when it is told no.
        let output = refusal.stderr(Stdio::inherit()).output()?;
        let plan = String::from_utf8_lossy(&output.stdout).into_owned();
        ensure!(plan.contains(plan::DNF_SUMMARY), "dnf gave no plan");
        Ok(plan)
    }

    fn needs_sudo(&self) -> bool {
        let user = || command::output(Command::new("id").arg("-u"));
        self.needs_root && !user().is_ok_and(|id| id.trim() == "0")
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(self.program);
        if self.needs_sudo() {
            command = Command::new("sudo");
            if !question::on_terminal() {
                // Nobody is there to type a password.
                command.arg("-n");
            }
            command.arg(self.program);
        }
        command.args(arguments.split(' '));
        command
    }
}

fn may_remove(name: &str, removed: &str) -> Result<bool> {
    eprintln!("Installing {name} would REMOVE {removed}.");
    question::ask(&format!("Remove {removed}?"), Answer::No)
}
