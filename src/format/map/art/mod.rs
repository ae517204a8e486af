//! A map as its author drew it. Each editor's reader yields one neutral [`Drawing`]. `paint` makes an image of that,
//! `staging` makes art of it that can be shown, and `dressing` fits that to the level.

mod blend;
mod colors;
mod cover;
mod dressing;
mod images;
mod ldtk;
mod limits;
mod paint;
mod staging;
pub(super) mod tiled;

use std::rc::Rc;

use glam::{BVec2, DAffine2, DVec2, Vec4};

use super::Reader;
use super::model::{Joined, corners};
use super::node::{Document, Node};
use crate::engine::{Color, Cut};
use crate::format::Files;
use crate::rules::{Art, LevelSpec, Problem};
use blend::Blend;
pub use dressing::{Actor, Mark, Reading};
use images::Gallery;

#[derive(Default)]
pub struct Drawing {
    /// In the map's own pixels, as is every length here.
    size: DVec2,
    /// The editor's pixel at its top left.
    origin: DVec2,
    background: Color,
    /// From back to front.
    layers: Vec<Layer>,
    /// What was left out.
    pub notes: Vec<String>,
}

#[derive(Default)]
struct Layer {
    /// Its index in the map's own list.
    number: Option<usize>,
    /// From back to front.
    sprites: Vec<Sprite>,
    /// Whether its sprites go on without end, across and down.
    repeats: BVec2,
    blend: Blend,
    parallax: Parallax,
    /// Whether some of it is left out for want of an image.
    has_gaps: bool,
}

/// As [`crate::rules::Parallax`]. With no drift there is none.
#[derive(Clone, Copy, Default)]
struct Parallax {
    drift: DVec2,
    origin: DVec2,
    scale: f64,
}

struct Sprite {
    /// There is at least one.
    frames: Rc<[Frame]>,
    /// For a tile in a cell, the cell's top left corner.
    at: DVec2,
    /// The index in its layer of the object that it shows.
    object: Option<u32>,
}

#[derive(Clone)]
struct Frame {
    cut: Cut,
    /// Takes the cut, as a box of 1 x 1, to where it is from the sprite's place.
    placement: DAffine2,
    /// Multiplies red, green, blue and opacity.
    tint: Vec4,
    milliseconds: u32,
}

impl Frame {
    fn still(cut: Cut, placement: DAffine2, tint: Vec4) -> Rc<[Self]> {
        Rc::new([Self { cut, placement, tint, milliseconds: 0 }])
    }

    /// The top left and bottom right of the upright box round it.
    fn bounds(&self) -> (DVec2, DVec2) {
        let points = corners(DVec2::ZERO, DVec2::ONE).into_iter().map(|it| self.placement.transform_point2(it));
        points.fold((DVec2::MAX, DVec2::MIN), |(min, max), point| (min.min(point), max.max(point)))
    }
}

/// The placement of an upright box. A negative side mirrors it.
fn upright(corner: DVec2, size: DVec2) -> DAffine2 {
    DAffine2::from_translation(corner) * DAffine2::from_scale(size)
}

impl Reader<'_> {
    /// What the editor would export: one room, with none of LDtk's entities.
    pub fn export(&self, files: &mut Files) -> Result<Drawing, Problem> {
        let (document, gallery) = (Document::parse(self.source)?, &mut Gallery::new());
        let Some(project) = self.project_at(&document.root(), files)? else {
            return tiled::read(&document.root(), gallery, files);
        };
        let (room, map) = self.chosen_room(&project, files)?;
        let mut drawing = drawing(&map, &document.root(), false, gallery, files)?;
        drawing.notes.splice(..0, self.other_rooms(&project, &[room]));
        Ok(drawing)
    }

    /// All of it, as it was drawn.
    pub fn art(&self, files: &mut Files) -> Result<Art, Problem> {
        let map = self.map(files)?;
        Ok(self.art_of(&map, files, |drawing, room| drawing.as_drawn(room.map_or(&map, |room| &room.map))))
    }

    /// What `spec` is played with.
    pub(super) fn dressing(&self, spec: &LevelSpec, reading: &Reading, files: &mut Files) -> Art {
        self.art_of(reading.map, files, |drawing, room| drawing.dress(spec, reading, room))
    }

    /// What `stage` makes of the drawing of `map`, or of each of its rooms. It is blank if no art is wanted, and a fault
    /// in it is only a note.
    fn art_of(&self, map: &super::Map, files: &mut Files, stage: impl Fn(&Drawing, Option<&Joined>) -> Art) -> Art {
        let is_wanted = !files.skips_pixels && self.settings.shows_art();
        let Some(Ok(document)) = is_wanted.then(|| Document::parse(self.source)) else { return Art::default() };
        let (root, gallery) = (document.root(), &mut Gallery::new());
        let mut art = |own: &super::Map, room| match drawing(own, &root, true, gallery, files) {
            Ok(drawing) => stage(&drawing, room),
            Err(problem) => Art { notes: vec![left_out(&problem)], ..Art::default() },
        };
        match map.rooms.is_empty() {
            true => art(map, None),
            false => Art::joined(map.rooms.iter().map(|it| (it.area(), art(&it.map, Some(it)))), map.terrain.size()),
        }
    }
}

/// `root` is that of the file that was named.
fn drawing(
    map: &super::Map,
    root: &Node,
    with_entities: bool,
    gallery: &mut Gallery,
    files: &mut Files,
) -> Result<Drawing, Problem> {
    match map.span.clone() {
        Some(room) => ldtk::read(root, room, with_entities, gallery, files),
        None if map.is_room => tiled::read(&Document::parse(&map.source)?.root(), gallery, files),
        None => tiled::read(root, gallery, files),
    }
}

fn left_out(problem: &Problem) -> String {
    format!("the map's own art is left out: {}", problem.cause)
}
