//! Recognises files that another program has left in place of the one that the user meant.

use crate::rules::Detail;

/// What a file turned out to be, when it should have been a level, an image or another file of a game.
#[derive(Clone, Copy, Debug)]
pub enum WrongFormat {
    GitLfsPointer,
    WebPage,
    /// An AppleDouble file, whose name begins with `._`.
    MacMetadata,
    RichText,
    Pdf,
    DocumentOrArchive,
}

impl Detail for WrongFormat {}

/// The first bytes of the files that only stand in for a file that is stored elsewhere.
const PLACEHOLDERS: [(&[u8], WrongFormat); 4] = [
    (b"version https://git-lfs.", WrongFormat::GitLfsPointer),
    (b"<!doctype html", WrongFormat::WebPage),
    (b"<html", WrongFormat::WebPage),
    (b"\x00\x05\x16\x07", WrongFormat::MacMetadata),
];
/// The first bytes of the files that a word processor writes.
const DOCUMENTS: [(&[u8], WrongFormat); 4] = [
    (b"{\\rtf", WrongFormat::RichText),
    (b"%PDF-", WrongFormat::Pdf),
    (b"PK\x03\x04", WrongFormat::DocumentOrArchive),
    (b"\xd0\xcf\x11\xe0", WrongFormat::DocumentOrArchive),
];

/// Recognises `bytes` that only stand in for a file that is stored elsewhere, such as a Git LFS pointer.
pub fn detect_placeholder(bytes: &[u8]) -> Option<WrongFormat> {
    match_signature(bytes, &PLACEHOLDERS)
}

/// Recognises `bytes` that are a formatted document, such as RTF or PDF, instead of plain text.
pub fn detect_document(bytes: &[u8]) -> Option<WrongFormat> {
    match_signature(bytes, &DOCUMENTS)
}

/// Finds the signature that `bytes` begin with, ignoring letter case, a byte-order mark and leading white space.
fn match_signature(bytes: &[u8], signatures: &[(&[u8], WrongFormat)]) -> Option<WrongFormat> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    for &(signature, format) in signatures {
        if bytes.get(..signature.len()).is_some_and(|start| start.eq_ignore_ascii_case(signature)) {
            return Some(format);
        }
    }
    None
}

/// Returns the offset of the line that begins the first Git merge conflict in `text`, if there is one.
pub fn find_merge_conflict(text: &str) -> Option<usize> {
    const OPENING: &str = "<<<<<<< ";
    let start = if text.starts_with(OPENING) { 0 } else { text.find("\n<<<<<<< ")? + 1 };
    let middle = start + text[start..].find("\n=======\n")?;
    // A level's grid could have such rows of conveyors, but only Git puts a branch's name after the marker.
    let names_a_branch = text[start + OPENING.len()..].starts_with(char::is_alphanumeric);
    let is_closed = text[middle..].contains("\n>>>>>>> ");
    (names_a_branch && is_closed).then_some(start)
}
