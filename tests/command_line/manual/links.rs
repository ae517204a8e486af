//! The manual's pages lead to each other.

use std::fs;
use std::path::Path;

use super::page;

/// Returns the path of each page of the manual, from the top of the repository.
fn manual_pages() -> Vec<String> {
    let mut pages = Vec::new();
    for folder in ["docs/guide", "docs/reference"] {
        for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap() {
            pages.push(format!("{folder}/{}", entry.unwrap().file_name().display()));
        }
    }
    pages
}

/// Returns the path of each page of the manual, and of the pages at the top of the repository.
fn all_pages() -> Vec<String> {
    let mut pages = manual_pages();
    pages.extend(["README.md", "ARCHITECTURE.md", "CONTRIBUTING.md", "CHANGELOG.md"].map(String::from));
    pages
}

/// Returns the anchor that GitHub gives to each heading in `markdown`.
fn anchors(markdown: &str) -> Vec<String> {
    let mut anchors = Vec::new();
    for line in markdown.lines().filter(|line| line.starts_with('#')) {
        let mut anchor = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        anchor.retain(|character| character.is_alphanumeric() || character == '-' || character == '_');
        anchors.push(anchor);
    }
    anchors
}

#[test]
fn the_readme_lists_every_page_of_the_manual() {
    let readme = page("README.md");
    for name in manual_pages() {
        assert!(readme.contains(&format!("({name})")), "{name}");
    }
}

#[test]
fn every_link_leads_to_a_file_and_to_a_heading_in_it() {
    let mut broken = Vec::new();
    for name in all_pages() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(&name);
        for after_label in page(&name).split("](").skip(1) {
            let link = after_label.split(')').next().unwrap();
            if link.starts_with("https:") {
                continue;
            }
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_anchor = || anchors(&fs::read_to_string(&target).unwrap()).iter().any(|found| found == anchor);
            if !target.exists() || !(anchor.is_empty() || has_anchor()) {
                broken.push(format!("{name}: {link}"));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn no_page_holds_the_markers_of_a_merge_conflict() {
    for name in all_pages() {
        let text = page(&name);
        let marker = text.lines().find(|line| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>"));
        assert_eq!(marker, None, "{name}");
    }
}
