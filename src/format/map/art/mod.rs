//! A map's own art. Each editor's reader yields one neutral [`Drawing`]. `paint` makes an image of that, `staging`
//! makes art of it that can be shown, and `dressing` fits that to the level.

mod cover;
mod drawing;
mod dressing;
mod images;
mod ldtk;
mod paint;
mod staging;
mod tiled;

use std::sync::Arc;

use super::editors::ldtk::with_room;
use super::editors::node::{Document, Node};
use super::limits::Quota;
use super::model::{Joined, Map};
use crate::format::Files;
use crate::rules::{Art, Problem, Source};
pub use drawing::Drawing;
use images::Gallery;

/// What the editor would export of the file at `root`, or of one `room` of it. That has none of LDtk's entities.
pub fn exported(root: &Node, room: Option<&Map>, files: &mut Files) -> Result<Drawing, Problem> {
    read(root, room, false, &mut Gallery::new(), files)
}

/// What `stage` makes of the drawing of `map`, or of each of its rooms. A fault in it is only a note.
pub fn staged(
    source: &Arc<Source>,
    map: &Map,
    files: &mut Files,
    stage: impl Fn(&Drawing, Option<&Joined>) -> Art,
) -> Art {
    let Ok(document) = Document::parse(source) else { return Art::default() };
    let (root, gallery) = (document.root(), &mut Gallery::new());
    let mut art = |own: &Map, room| match read(&root, Some(own).filter(|it| it.is_room), true, gallery, files) {
        Ok(drawing) => stage(&drawing, room),
        Err(problem) => dressing::left_out(&problem),
    };
    match map.rooms.is_empty() {
        true => art(map, None),
        false => Art::joined(map.rooms.iter().map(|it| (it.area(), art(&it.map, Some(it)))), map.terrain.size()),
    }
}

fn read(
    root: &Node,
    room: Option<&Map>,
    with_entities: bool,
    gallery: &mut Gallery,
    files: &mut Files,
) -> Result<Drawing, Problem> {
    let Some(room) = room else { return tiled::read(root, gallery, files) };
    let Some(span) = room.span.clone() else {
        return tiled::read(&Document::parse(&room.source)?.root(), gallery, files);
    };
    with_room(&room.source, span, files, &mut Quota::memory(), |room, files, _| {
        ldtk::read(root, room, with_entities, gallery, files)
    })
}
