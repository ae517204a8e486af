//! The pages of the manual that are for Rust programmers.
//!
//! The whole manual is in the crate's `docs` folder, and the links between its pages work only there.

// The pages are plain Markdown, in which a cell such as [3, 7] is not a link.
#![allow(rustdoc::broken_intra_doc_links)]

#[doc = include_str!("../docs/reference/abilities.md")]
pub mod abilities {}

#[doc = include_str!("../docs/reference/checking.md")]
pub mod checking {}

#[doc = include_str!("../docs/reference/flock.md")]
pub mod flock {}

#[doc = include_str!("../docs/guide/rust.md")]
pub mod guide {}

#[doc = include_str!("../docs/reference/kinds.md")]
pub mod kinds {}

#[doc = include_str!("../docs/reference/playtest.md")]
pub mod playtest {}

#[doc = include_str!("../docs/reference/proofs.md")]
pub mod proofs {}
