//! Recognises files that another program has left in place of the one that the user meant.

const WEB_PAGE: &str = "this is a web page, not the file itself; download the raw file";
const DOCUMENT: &str = "this is a word processor's document or an archive, not plain text; save it as plain text";

/// What a file of some sort starts with, in any letter case, and what to tell the user.
type Signature = (&'static [u8], &'static str);

const PLACEHOLDERS: [Signature; 4] = [
    (b"version https://git-lfs.", "this is a Git LFS pointer, not the file itself; fetch the file with `git lfs pull`"),
    (b"<!doctype html", WEB_PAGE),
    (b"<html", WEB_PAGE),
    (b"\x00\x05\x16\x07", "this holds macOS's notes about another file; use the file without `._` in its name"),
];
const DOCUMENTS: [Signature; 4] = [
    (b"{\\rtf", "this is rich text (RTF), not plain text; in TextEdit, choose Format > Make Plain Text and save again"),
    (b"%PDF-", "this is a PDF document, not plain text; save it as plain text"),
    (b"PK\x03\x04", DOCUMENT),
    (b"\xd0\xcf\x11\xe0", DOCUMENT),
];

/// What is wrong, if `bytes` only stand in for a file that is kept somewhere else.
pub fn detect_placeholder(bytes: &[u8]) -> Option<&'static str> {
    recognise(bytes, &PLACEHOLDERS)
}

/// What is wrong, if `bytes` are formatted text.
pub fn document(bytes: &[u8]) -> Option<&'static str> {
    recognise(bytes, &DOCUMENTS)
}

fn recognise(bytes: &[u8], signatures: &[Signature]) -> Option<&'static str> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    let starts_with = |start: &[u8]| bytes.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start));
    signatures.iter().find(|(start, _)| starts_with(start)).map(|&(_, cause)| cause)
}

/// The offset of the first marker of a merge conflict in `text`.
pub fn merge_conflict(text: &str) -> Option<usize> {
    let start = if text.starts_with("<<<<<<< ") { 0 } else { text.find("\n<<<<<<< ")? + 1 };
    let middle = start + text[start..].find("\n=======\n")?;
    // A grid may have such rows of conveyors, but Git names a branch after the marker.
    let is_named = text[start + "<<<<<<< ".len()..].starts_with(char::is_alphanumeric);
    (is_named && text[middle..].contains("\n>>>>>>> ")).then_some(start)
}
