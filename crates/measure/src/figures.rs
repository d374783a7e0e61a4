//! Exact measurements, and the committed baseline that they may not outgrow.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use tooling::root;

use crate::compiler;

const ALLOWED_GROWTH: f64 = 1.03;

/// Named numbers in the order of measuring. A name is a path, such as core, filter and call.
#[derive(Default)]
pub(crate) struct Figures(Vec<(Vec<String>, f64)>);

impl Figures {
    pub fn add(&mut self, name: &[&str], value: f64) {
        self.0
            .push((name.iter().map(|&part| part.to_owned()).collect(), value));
    }

    /// Adds lines of tab-separated name and value, under a prefix.
    pub fn add_lines(&mut self, prefix: &[&str], lines: &str) -> Result<()> {
        for line in lines.lines() {
            let (name, value) = line
                .rsplit_once('\t')
                .with_context(|| format!("no figure in {line:?}"))?;
            let name: Vec<&str> = prefix.iter().copied().chain(name.split('\t')).collect();
            self.add(
                &name,
                value
                    .parse()
                    .with_context(|| format!("no number in {line:?}"))?,
            );
        }
        Ok(())
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn get(&self, name: &[&str]) -> Option<f64> {
        let found = self.0.iter().find(|(parts, _)| parts == name);
        found.map(|(_, value)| *value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Vec<&str>, f64)> {
        self.0
            .iter()
            .map(|(name, value)| (name.iter().map(String::as_str).collect(), *value))
    }

    /// Those figures that `keep` accepts.
    pub fn only(&self, keep: impl Fn(&[&str]) -> bool) -> Self {
        let mut kept = Self::default();
        self.iter()
            .filter(|(name, _)| keep(name))
            .for_each(|(name, value)| kept.add(&name, value));
        kept
    }

    pub fn save_as_baseline(&self, file: &str) -> Result<()> {
        let lines = self
            .iter()
            .map(|(name, value)| format!("{}\t{value}\n", name.join("\t")));
        Ok(fs::write(
            baseline_path(file),
            compiler::in_use()? + "\n" + &lines.collect::<String>(),
        )?)
    }

    pub fn check_against_baseline(&self, file: &str) -> Result<()> {
        if !compiler::made_baseline(file, &format!("the figures in {file}"))? {
            return Ok(());
        }
        let text = fs::read_to_string(baseline_path(file))
            .with_context(|| format!("cannot read {file}"))?;
        let (_compiler, lines) = text.split_once('\n').context("the baseline is empty")?;
        let mut baseline = Self::default();
        baseline.add_lines(&[], lines)?;
        let complaints = self.growth_over(&baseline);
        ensure!(
            complaints.is_empty(),
            "{}\nif that is meant, measure again with --save",
            complaints.join("\n")
        );
        eprintln!(
            "{} figures are within 3% of the baseline {file}",
            self.0.len()
        );
        Ok(())
    }

    fn growth_over(&self, baseline: &Self) -> Vec<String> {
        let grown = self
            .iter()
            .filter_map(|(name, now)| match baseline.get(&name) {
                Some(then) if now <= then * ALLOWED_GROWTH => None,
                Some(then) => Some(format!("{} grew from {then} to {now}", name.join(", "))),
                None => Some(format!("{} has no baseline", name.join(", "))),
            });
        let lost = baseline.iter().filter(|(name, _)| self.get(name).is_none());
        grown
            .chain(lost.map(|(name, _)| format!("{} was not measured", name.join(", "))))
            .collect()
    }
}

/// Whether a row of the benchmarks is one of Sievelet's filters. Crates are named in lower case.
pub(crate) fn is_ours(filter: &str) -> bool {
    filter.starts_with(char::is_uppercase)
}

fn baseline_path(file: &str) -> PathBuf {
    root().join("bench/baseline").join(file)
}

#[cfg(test)]
mod tests {
    use super::Figures;

    #[test]
    fn growth_past_three_percent_and_missing_figures_are_named() {
        let (mut then, mut now) = (Figures::default(), Figures::default());
        then.add_lines(&["M0"], "hit\t100\nmiss\t100\ngone\t1")
            .unwrap();
        now.add_lines(&["M0"], "hit\t103\nmiss\t103.1\nnew\t1")
            .unwrap();
        let expected = [
            "M0, miss grew from 100 to 103.1",
            "M0, new has no baseline",
            "M0, gone was not measured",
        ];
        assert_eq!(now.growth_over(&then), expected);
    }
}
