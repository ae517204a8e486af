//! A map's art with its images loaded, as a list of sprites in each layer. Lengths are in the editor's pixels.

use std::rc::Rc;

use glam::{BVec2, DAffine2, DVec2, Vec4};

use crate::engine::{Color, ImageRegion};
use crate::format::image::blend::BlendMode;
use crate::format::map::model::art::LayerParallax;
use crate::format::map::model::bounding_box;
use crate::rules::Message;

/// Everything that an editor draws for one map or room.
pub struct MapDrawing {
    pub size: DVec2,
    /// The editor's coordinates of the drawing's top left corner. It is zero unless the map is infinite.
    pub origin: DVec2,
    pub background: Color,
    /// The visible layers, from back to front.
    pub layers: Vec<DrawnLayer>,
    /// What had to be left out.
    pub notes: Vec<Message>,
}

/// The sprites of one layer.
#[derive(Default)]
pub struct DrawnLayer {
    /// The index of the map's layer that this shows. An LDtk background image has none.
    pub map_layer: Option<usize>,
    /// From back to front.
    pub sprites: Vec<MapSprite>,
    /// Whether the sprites repeat without end, across and down.
    pub repeats: BVec2,
    pub blend_mode: BlendMode,
    pub parallax: LayerParallax,
    /// Whether some of the layer is left out because an image can't be read.
    pub has_missing_image: bool,
}

/// One placed tile or image, which may be animated.
pub struct MapSprite {
    /// There is at least one. All the placements of one tile share this list.
    pub frames: Rc<[SpriteFrame]>,
    /// The point that the frames are placed relative to. For a tile in a cell, it is the cell's top left corner.
    pub position: DVec2,
    /// If the sprite shows an object or an entity, the index of that piece in the map's layer.
    pub object: Option<usize>,
}

/// One frame of a [`MapSprite`].
#[derive(Clone)]
pub struct SpriteFrame {
    pub region: ImageRegion,
    /// Maps the region, as a 1 x 1 box, to where it is drawn relative to the sprite's position.
    pub placement: DAffine2,
    /// Multiplies red, green, blue and opacity.
    pub tint: Vec4,
    /// How long the frame is shown. 0 means for ever.
    pub milliseconds: u32,
}

impl SpriteFrame {
    /// Makes the list of frames for a sprite that isn't animated.
    pub fn still(region: ImageRegion, placement: DAffine2, tint: Vec4) -> Rc<[Self]> {
        Rc::new([Self { region, placement, tint, milliseconds: 0 }])
    }

    /// Returns the top left and bottom right corners of the frame's bounding box, relative to its sprite's position.
    pub fn bounds(&self) -> (DVec2, DVec2) {
        let unit_corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];
        bounding_box(&unit_corners.map(|corner| self.placement.transform_point2(corner)))
    }

    /// Returns whether the frame covers any area, and so whether its placement can be inverted.
    pub fn has_area(&self) -> bool {
        self.placement.matrix2.determinant().is_normal()
    }
}

/// Returns the transform that maps a 1 x 1 box onto the upright box at `corner` of `size`. A negative side mirrors it.
pub fn box_placement(corner: DVec2, size: DVec2) -> DAffine2 {
    DAffine2::from_translation(corner) * DAffine2::from_scale(size)
}
