//! Reads a level's files, and remembers which they were, so that they can be watched.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::rules::{Problem, Source};

const MAX_BYTES: u64 = 64 << 20;

/// Every file that a reading asked for, whether or not it was there.
#[derive(Debug, Default)]
pub struct Files {
    /// In the order asked.
    pub paths: Vec<PathBuf>,
}

impl Files {
    /// A file's bytes, if it is within the limit of 64 MiB.
    pub fn bytes(&mut self, path: &Path) -> Result<Vec<u8>, Problem> {
        self.paths.push(path.into());
        read(path).map_err(|cause| Problem::new(cause.to_string()).in_file(path.display()))
    }

    /// A file's text: UTF-8, or UTF-16 with a byte-order mark.
    pub fn text(&mut self, path: &Path) -> Result<Arc<Source>, Problem> {
        let bytes = self.bytes(path)?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        let source = Source::new(path.display().to_string(), &text);
        match source.text.find(if malformed { '\u{fffd}' } else { '\0' }) {
            None => Ok(source),
            Some(offset) => {
                let cause = "this isn't UTF-8 text, or UTF-16 with a byte-order mark; save the file as UTF-8";
                Err(Problem::new(cause).at(source.at(offset)))
            }
        }
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other("the file is too large; the limit is 64 MiB");
    let file = File::open(path)?;
    if file.metadata()?.len() > MAX_BYTES {
        return Err(too_large());
    }
    // A pipe or a device has no length to ask for.
    let mut bytes = Vec::new();
    if file.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
}
