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

use super::model::corners;
use super::node::Document;
use super::{Content, Project, Reader, content_of, no_map, no_rooms};
use crate::engine::{Color, Cut};
use crate::format::Files;
use crate::rules::{Art, Problem};
use blend::Blend;
pub use dressing::{Actor, Mark, Reading};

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
    /// What the editor would export, which has none of LDtk's entities.
    pub fn export(&self, files: &mut Files) -> Result<Drawing, Problem> {
        let document = Document::parse(self.source)?;
        let root = document.root();
        match (content_of(&root)?, self.room) {
            (Content::Project, _) => {
                let project = Project::read(&root)?;
                let (room, map) = self.chosen_room(&project, files)?;
                let mut drawing = ldtk::read(&root, map.room.unwrap_or_default(), false, files)?;
                drawing.notes.splice(..0, self.other_rooms(&project, room));
                Ok(drawing)
            }
            (Content::Map, None) => tiled::read(&root, files),
            (Content::Map, Some(room)) => Err(no_rooms(room)),
            (content, _) => Err(no_map(content)),
        }
    }

    pub fn art(&self, files: &mut Files) -> Result<Art, Problem> {
        let map = self.map(files)?;
        Ok(self.drawing(&map, files).as_drawn(&map))
    }

    /// What `map` is played with. It is blank if no art is wanted, and a fault in it is only a note.
    pub(super) fn drawing(&self, map: &super::Map, files: &mut Files) -> Drawing {
        if files.skips_pixels || !self.settings.shows_art() {
            return Drawing::default();
        }
        let drawing = Document::parse(self.source).and_then(|document| match map.room.clone() {
            Some(room) => ldtk::read(&document.root(), room, true, files),
            None => tiled::read(&document.root(), files),
        });
        drawing.unwrap_or_else(|problem| Drawing { notes: vec![left_out(&problem)], ..Drawing::default() })
    }
}

fn left_out(problem: &Problem) -> String {
    format!("the map's own art is left out: {}", problem.cause)
}
