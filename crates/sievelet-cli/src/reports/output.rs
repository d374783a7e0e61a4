//! Output files, written whole or not at all, and never over an input.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::reading::input::is_standard_stream;
use crate::reports::words::printable;
use crate::{Error, Result};

/// An output path that has been checked. Make it before the work, so that a bad path fails at once.
#[derive(Debug)]
pub struct Destination {
    name: String,
    target: Target,
}

#[derive(Debug)]
enum Target {
    StandardOutput,
    StandardError,
    /// A pipe or a device, which a rename would replace.
    Stream(PathBuf),
    File {
        folder: PathBuf,
        path: PathBuf,
    },
}

impl Destination {
    /// Checks `path`, where `-` is standard output, against the files that are being read.
    pub fn new(path: &Path, inputs: &[&Path]) -> Result<Self> {
        let name = printable(&path.to_string_lossy());
        let refuse = |cause: &str| Error::Data(format!("cannot write {name}: {cause}"));
        let target = match fs::metadata(path) {
            _ if is_standard_stream(path) => Target::StandardOutput,
            Ok(found) if found.is_dir() => return Err(refuse("it is a folder")),
            Ok(found) if !found.is_file() => Target::Stream(path.to_owned()),
            Ok(found) => {
                let existing = Handle::from_path(path).ok();
                let is_existing = |other: Option<Handle>| other.is_some() && other == existing;
                if inputs.iter().any(|input| is_existing(input_handle(input))) {
                    return Err(Error::usage(format!(
                        "{name} is also an input: choose another name for the output"
                    )));
                } else if is_existing(Handle::stdout().ok()) {
                    Target::StandardOutput
                } else if is_existing(Handle::stderr().ok()) {
                    Target::StandardError
                } else if found.permissions().readonly() {
                    return Err(refuse("it is read-only"));
                } else {
                    // If the path is a symbolic link, replace the file that it points to, not the
                    // link.
                    Target::file(path.canonicalize()).map_err(|e| Error::writing(&name, &e))?
                }
            }
            Err(_) if path.is_symlink() => return Err(refuse("it is a link to nothing")),
            Err(_) => {
                Target::file(std::path::absolute(path)).map_err(|e| Error::writing(&name, &e))?
            }
        };
        Ok(Self { name, target })
    }

    /// Whether the content takes standard output, which a report must then leave alone.
    pub fn is_standard_output(&self) -> bool {
        matches!(self.target, Target::StandardOutput)
    }

    /// Writes what `content` produces. If that fails, an earlier file at this path is unchanged.
    pub fn write(&self, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let fill = |sink: &mut dyn Write| {
            let mut buffered = BufWriter::new(sink);
            content(&mut buffered)?;
            buffered.flush()
        };
        match &self.target {
            Target::StandardOutput => fill(&mut io::stdout().lock()),
            Target::StandardError => fill(&mut io::stderr().lock()),
            Target::Stream(path) => fs::File::options()
                .write(true)
                .open(path)
                .and_then(|mut stream| fill(&mut stream)),
            Target::File { folder, path } => replace(folder, path, fill),
        }
        .map_err(|error| Error::writing(&self.name, &error))
    }

    /// Writes a line of `new` or `duplicate` for each record.
    pub fn write_verdicts(&self, is_new: &[bool]) -> Result<()> {
        self.write(|out| {
            is_new
                .iter()
                .try_for_each(|&new| out.write_all(if new { b"new\n" } else { b"duplicate\n" }))
        })
    }
}

impl Target {
    fn file(absolute: io::Result<PathBuf>) -> io::Result<Self> {
        let path = absolute?;
        match path.parent() {
            Some(folder) if folder.is_dir() => Ok(Self::File {
                folder: folder.to_owned(),
                path,
            }),
            _ => Err(io::Error::other("its folder does not exist")),
        }
    }
}

fn input_handle(input: &Path) -> Option<Handle> {
    if is_standard_stream(input) {
        Handle::stdin().ok()
    } else if input.is_file() {
        Handle::from_path(input).ok()
    } else {
        // Opening a named pipe would wait for its writer.
        None
    }
}

/// Fills a file beside `path`, then renames it into place.
fn replace(
    folder: &Path,
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    // Created as any file is, so that it gets the user's usual permissions.
    let mut draft = tempfile::Builder::new()
        .prefix(".sievelet-")
        .make_in(folder, |draft| fs::File::create_new(draft))?;
    if let Ok(earlier) = fs::metadata(path) {
        draft.as_file().set_permissions(earlier.permissions())?;
    }
    fill(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_earlier_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        fs::write(&path, "earlier").unwrap();
        let result = Destination::new(&path, &[]).unwrap().write(|out| {
            out.write_all(&[0; 100_000])?;
            Err(io::Error::other("disk full"))
        });
        assert!(result.unwrap_err().to_string().contains("disk full"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "earlier");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
