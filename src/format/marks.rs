//! The settings `start` and `goal`: a cell, for every room or for one.

use glam::{IVec2, uvec2};

use super::toml_tree::Entry;
use crate::rules::{Place, Problem, unknown};

#[derive(Clone)]
pub struct Mark {
    /// With none, it is for any room that has no mark of its own.
    pub room: Option<String>,
    /// With none, it is the right edge.
    pub cell: Option<IVec2>,
    pub place: Place,
}

/// Reads `[3, 4]`, `{ room = "Attic", at = [3, 4] }`, or a list of such tables. Only a goal may be the right edge.
pub fn read(entry: &Entry) -> Result<Vec<Mark>, Problem> {
    let is_goal = entry.key == "goal";
    let mark = |entry: &Entry| {
        let fields = entry.table().unwrap_or_default();
        if let Some(other) = fields.iter().find(|it| it.key != "room" && it.key != "at") {
            return Err(
                unknown(&format!("part of a {}", entry.key), &other.key, ["room", "at"]).at(other.key_place.clone())
            );
        }
        let field = |name| fields.iter().find(|it| it.key == name);
        let (room, at) = (field("room").map(Entry::text).transpose()?, field("at").unwrap_or(entry));
        Ok(Mark { room: room.map(String::from), cell: cell(at, is_goal)?, place: at.place.clone() })
    };
    entry.each().iter().map(mark).collect()
}

fn cell(entry: &Entry, may_be_edge: bool) -> Result<Option<IVec2>, Problem> {
    match (entry.counts().as_deref(), entry.text()) {
        (Some(&[column, row]), _) => Ok(Some(uvec2(column, row).min(IVec2::MAX.as_uvec2()).as_ivec2())),
        (_, Ok(text)) if may_be_edge && text.eq_ignore_ascii_case("right-edge") => Ok(None),
        (_, Ok(text)) if may_be_edge => Err(unknown(&entry.key, text, ["right-edge"]).at(entry.place.clone())),
        _ if may_be_edge => Err(entry.must_be("\"right-edge\" or [column, row], in whole numbers from 0")),
        _ => Err(entry.must_be("[column, row], in whole numbers from 0")),
    }
}

/// The one of `marks` that holds in `room`, if any does.
pub fn in_room(marks: &[Mark], room: &str) -> Vec<Mark> {
    let own = marks.iter().rfind(|it| it.room.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(room)));
    Vec::from_iter(own.or(marks.iter().rfind(|it| it.room.is_none())).cloned())
}
