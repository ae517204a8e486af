//! Reads a file that an editor's file names.

use std::sync::Arc;

use super::node::Node;
use crate::format::Files;
use crate::format::map::limits::Quota;
use crate::rules::{Problem, Source};

/// Reads the file that `link` names, from the folder of the file that `link` is in.
pub fn read_linked(link: &Node, what: &str, files: &mut Files, quota: &mut Quota) -> Result<Arc<Source>, Problem> {
    let path = files.linked(&link.source().path, &link.content()?);
    let source = files.text_of(what, &path, &link.place())?;
    quota.spend(source.text.len())?;
    Ok(source)
}
