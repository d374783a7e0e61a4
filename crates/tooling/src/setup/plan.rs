//! Reads what a package manager says that an install would do.

/// What apt would remove, from lines such as `Remv qemu-utils [1:10.0.2]`. Unlike the prose around
/// them, these lines are the same in every language.
pub(super) fn removed_by_apt(plan: &str) -> Vec<&str> {
    let removals = plan.lines().filter_map(|line| {
        let mut words = line.split(' ');
        matches!(words.next()?, "Remv" | "Purg").then(|| words.next())?
    });
    removals.collect()
}

/// What apt would install, as `name=version`, from lines such as `Inst libfdt1 (1.6.1-4 Debian)`.
pub(super) fn installed_by_apt(plan: &str) -> Vec<String> {
    let installs = plan.lines().filter_map(|line| {
        let (name, rest) = line.strip_prefix("Inst ")?.split_once(' ')?;
        let version = rest.split_once('(')?.1.split(' ').next()?;
        Some(format!("{name}={version}"))
    });
    installs.collect()
}

/// What dnf would remove, from its table in English: the rows under a heading `Removing`, and each
/// package that one of another name replaces.
pub(super) fn removed_by_dnf(plan: &str) -> Vec<&str> {
    let (mut heading, mut incoming, mut removed) = ("", "", Vec::new());
    let table = plan
        .lines()
        .take_while(|line| !line.starts_with(DNF_SUMMARY));
    for line in table {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [first, ..] if !line.starts_with(' ') => heading = first,
            [name, ..] if heading.starts_with("Removing") => removed.push(name),
            // dnf 5 lists an upgrade as a package that replaces itself.
            ["replacing", name, ..] if name == incoming => {}
            ["replacing", name, ..] => removed.push(name),
            [name, ..] => incoming = name,
            [] => {}
        }
    }
    removed
}

/// The line that follows dnf's table.
pub(super) const DNF_SUMMARY: &str = "Transaction Summary";
