//! A map as its author drew it, whichever the editor.

use std::rc::Rc;

use glam::{BVec2, DAffine2, DVec2, Vec4};

use crate::engine::{Color, ImageRegion};
use crate::format::image::blend::Blend;
use crate::format::map::model::bounding_box;

#[derive(Default)]
pub struct MapDrawing {
    /// In the map's own pixels, as is every length here.
    pub size: DVec2,
    /// The editor's pixel at its top left.
    pub origin: DVec2,
    pub background: Color,
    /// From back to front.
    pub layers: Vec<DrawnLayer>,
    /// What was left out.
    pub notes: Vec<String>,
}

#[derive(Default)]
pub struct DrawnLayer {
    /// Its index in the map's own list.
    pub number: Option<usize>,
    /// From back to front.
    pub sprites: Vec<Sprite>,
    /// Whether its sprites go on without end, across and down.
    pub repeats: BVec2,
    pub blend: Blend,
    pub parallax: DrawnParallax,
    /// Whether some of it is left out for want of an image.
    pub has_gaps: bool,
}

/// As [`crate::rules::Parallax`]. With no drift there is none.
#[derive(Clone, Copy, Default)]
pub struct DrawnParallax {
    pub drift: DVec2,
    pub origin: DVec2,
    pub scale: f64,
}

pub struct Sprite {
    /// There is at least one.
    pub frames: Rc<[Frame]>,
    /// For a tile in a cell, the cell's top left corner.
    pub at: DVec2,
    /// The index in its layer of the object that it shows.
    pub object: Option<u32>,
}

#[derive(Clone)]
pub struct Frame {
    pub cut: ImageRegion,
    /// Takes the cut, as a box of 1 x 1, to where it is from the sprite's place.
    pub placement: DAffine2,
    /// Multiplies red, green, blue and opacity.
    pub tint: Vec4,
    pub milliseconds: u32,
}

impl Frame {
    pub fn still(cut: ImageRegion, placement: DAffine2, tint: Vec4) -> Rc<[Self]> {
        Rc::new([Self { cut, placement, tint, milliseconds: 0 }])
    }

    /// The top left and bottom right of the upright box round it.
    pub fn bounds(&self) -> (DVec2, DVec2) {
        bounding_box(&[DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|it| self.placement.transform_point2(it)))
    }
}

/// The placement of an upright box. A negative side mirrors it.
pub fn upright(corner: DVec2, size: DVec2) -> DAffine2 {
    DAffine2::from_translation(corner) * DAffine2::from_scale(size)
}
