//! Packs files into a zip archive, and unpacks one.

use std::io::{Cursor, Read, Write};
use std::path::PathBuf;

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::import::{ImportError, MAX_IMPORT_BYTES, MAX_IMPORT_FILES};

pub fn pack(files: &[(PathBuf, Vec<u8>)]) -> ZipResult<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        archive.start_file_from_path(path, SimpleFileOptions::default())?;
        archive.write_all(bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}

/// Returns the files in an archive, but for any whose path would lead out of it.
pub fn unpack(bytes: &[u8]) -> Result<Vec<(PathBuf, Vec<u8>)>, ImportError> {
    let damaged = |cause: &dyn std::error::Error| ImportError::DamagedArchive(cause.to_string());
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|cause| damaged(&cause))?;
    if archive.len() > MAX_IMPORT_FILES {
        return Err(ImportError::TooLarge);
    }
    let mut files = Vec::new();
    let mut bytes_left = MAX_IMPORT_BYTES;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|cause| damaged(&cause))?;
        let Some(path) = entry.enclosed_name().filter(|_| entry.is_file()) else { continue };
        let mut contents = Vec::new();
        entry.take(bytes_left as u64 + 1).read_to_end(&mut contents).map_err(|cause| damaged(&cause))?;
        bytes_left = bytes_left.checked_sub(contents.len()).ok_or(ImportError::TooLarge)?;
        files.push((path, contents));
    }
    Ok(files)
}
