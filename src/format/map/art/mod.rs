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
use super::editors::node::{Document, DocumentNode};
use super::limits::Quota;
use super::model::{EditorMap, JoinedRoom, RoomSpan};
use crate::format::Files;
use crate::rules::{Art, Problem, SourceText};
pub use drawing::MapDrawing;
use images::Gallery;

/// What the editor would export of the map in `source`, or of the room at `span` there. That has none of LDtk's entities.
pub fn exported(source: &Arc<SourceText>, span: Option<&RoomSpan>, files: &mut Files) -> Result<MapDrawing, Problem> {
    read(source, span, false, &mut Gallery::new(), files)
}

/// What `stage` makes of the drawing of `map`, or of each of its rooms. A fault in it is only a note.
pub fn staged(map: &EditorMap, files: &mut Files, stage: impl Fn(&MapDrawing, Option<&JoinedRoom>) -> Art) -> Art {
    let gallery = &mut Gallery::new();
    let mut art = |own: &EditorMap, room| match read(&own.source, own.span.as_ref(), true, gallery, files) {
        Ok(drawing) => stage(&drawing, room),
        Err(problem) => dressing::left_out(&problem),
    };
    match map.rooms.is_empty() {
        true => art(map, None),
        false => Art::joined(map.rooms.iter().map(|it| (it.area(), art(&it.map, Some(it)))), map.terrain.size()),
    }
}

fn read(
    source: &Arc<SourceText>,
    span: Option<&RoomSpan>,
    with_entities: bool,
    gallery: &mut Gallery,
    files: &mut Files,
) -> Result<MapDrawing, Problem> {
    let Some(span) = span else { return tiled::read(&Document::parse(source)?.root(), gallery, files) };
    let definitions = span.definitions.clone().map(|span| DocumentNode::json_at(source, span));
    with_room(source, span.room.clone(), files, &mut Quota::memory(), |room, files, _| {
        ldtk::read(source, definitions.as_ref(), room, with_entities, gallery, files)
    })
}
