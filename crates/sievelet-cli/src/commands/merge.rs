//! `sievelet merge`: the union of several filters.

use std::path::PathBuf;

use crate::commands::inspect::Description;
use crate::reading::key_type::KeyType;
use crate::reading::stored::Stored;
use crate::reports::console::Console;
use crate::{Error, Result};

#[derive(clap::Args)]
pub struct Args {
    /// Filters of one Bloom type, with the same shape, seed and key type
    #[arg(required = true, num_args = 2.., value_name = "SNAPSHOT")]
    inputs: Vec<PathBuf>,
    /// Where to write their union
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

pub fn run(args: Args, mut console: Console) -> Result<()> {
    let inputs: Vec<_> = args.inputs.iter().map(PathBuf::as_path).collect();
    let destination = console.destination(&args.output, &inputs)?;
    let mut union = Stored::load(inputs[0])?;
    for path in &inputs[1..] {
        let next = Stored::load(path)?;
        add(&mut union, &next).map_err(|cause| {
            Error::Data(format!(
                "cannot merge {} and {}: {cause}",
                union.name, next.name
            ))
        })?;
        union.notes.extend(next.notes);
    }
    let bytes = union.filter.to_bytes(union.tag)?;
    destination.write(|out| out.write_all(&bytes))?;

    let mut description = Description::of(
        &args.output,
        &union.filter,
        union.tag,
        bytes.len(),
        union.notes,
    );
    let mut note = |note: &str| description.notes.push(note.into());
    match description.overfull {
        Some(false) => {}
        Some(true) => note(
            "the union is overfull, so its rate is higher than was asked: build the parts with a larger --capacity",
        ),
        None => note(
            "Guava's files do not say what rate was asked: check the rate that the union has now",
        ),
    }
    if KeyType::from_tag(union.tag).is_none() {
        note("these files do not say what type their keys have, so that was not checked");
    }
    console.notes(&description.notes);
    console.report(&description)
}

fn add(union: &mut Stored, next: &Stored) -> Result<(), String> {
    if union.filter.history().is_some() || next.filter.history().is_some() {
        return Err(
            "a History cannot be merged, because one key may have two values, and each snapshot \
             counts ages by its own clock; `sievelet inspect --json` lists the records of each"
                .into(),
        );
    }
    if union.filter.xor_bits().is_some() || next.filter.xor_bits().is_some() {
        return Err(
            "an Xor cannot be merged, because its table is solved for all its keys at once and \
             does not keep them; join the lists of keys, and build it again"
                .into(),
        );
    }
    if union.tag != next.tag && union.filter.is_guava() == next.filter.is_guava() {
        let [ours, theirs] = [union.tag, next.tag].map(KeyType::name_of);
        return Err(format!("their key types differ, {ours} against {theirs}"));
    }
    union.filter.union(&next.filter)
}
