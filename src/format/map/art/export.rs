//! Paints a map's drawing on one image, for `render --art`.
//!
//! Each pixel takes the colour that lies under its centre, so nothing is blurred and no seam shows between tiles.

use glam::{DVec2, UVec2, Vec4, uvec2};

use super::drawing::{DrawnLayer, MapDrawing, MapSprite, SpriteFrame};
use crate::engine::{Image, PIXEL_CENTRE};
use crate::format::image::blend::blend_pixel;
use crate::format::map::limits::{MapLimit, Quota};
use crate::rules::Problem;

const MAX_IMAGE_PIXELS: f64 = 128e6;

impl MapDrawing {
    /// Paints all the layers on one image of the map's own size, with each animation at its first frame.
    ///
    /// Fails if the image, or the total area to paint on it, is too large.
    pub fn paint(&self) -> Result<Image, Problem> {
        if self.size.element_product() > MAX_IMAGE_PIXELS {
            return Err(Problem::new(MapLimit::ExportSize { size: self.size }));
        }
        let size = self.size.as_uvec2();
        // All the work is counted before any is done, so that a refusal is quick.
        let mut work = Quota::PAINTED_PIXELS;
        for layer in &self.layers {
            for sprite in &layer.sprites {
                if let Some((min, max)) = pixels_touched(layer, &positioned_first_frame(sprite), size) {
                    work.spend((max - min).element_product())?;
                }
            }
        }

        let mut image = Image::filled(size, self.background);
        for layer in &self.layers {
            for sprite in &layer.sprites {
                paint_frame(layer, &positioned_first_frame(sprite), &mut image);
            }
        }
        Ok(image)
    }
}

/// Returns the first frame of `sprite`, with its placement changed to be relative to the map instead of the sprite.
fn positioned_first_frame(sprite: &MapSprite) -> SpriteFrame {
    let mut frame = sprite.frames[0].clone();
    frame.placement.translation += sprite.position;
    frame
}

/// Returns the top left and bottom right corners of the pixels that `frame` may cover in an image of `image_size`.
///
/// Returns `None` if there are none. Along an axis on which `layer` repeats, the frame covers the whole image.
fn pixels_touched(layer: &DrawnLayer, frame: &SpriteFrame, image_size: UVec2) -> Option<(UVec2, UVec2)> {
    let (min, max) = frame.bounds();
    let min = UVec2::select(layer.repeats, UVec2::ZERO, min.floor().as_uvec2().min(image_size));
    let max = UVec2::select(layer.repeats, image_size, max.ceil().as_uvec2().min(image_size));
    (min.cmplt(max).all() && frame.has_area()).then_some((min, max))
}

/// Paints one sprite's `frame` on `image`, with the blend mode and the repetition of its `layer`.
fn paint_frame(layer: &DrawnLayer, frame: &SpriteFrame, image: &mut Image) {
    let Some((min, max)) = pixels_touched(layer, frame, image.size) else { return };
    let image_to_region = frame.placement.inverse();
    let tint = (frame.tint != Vec4::ONE).then_some(frame.tint);
    for y in min.y..max.y {
        let row_start = image.index(uvec2(0, y));
        for (x, pixel) in (min.x..max.x).zip(&mut image.pixels[row_start + min.x as usize..]) {
            let mut point = image_to_region.transform_point2(uvec2(x, y).as_dvec2() + PIXEL_CENTRE);
            // `point` runs from 0 to 1 across the picture, so dropping its whole part makes the picture repeat.
            if layer.repeats.any() {
                point = DVec2::select(layer.repeats, point - point.floor(), point);
            }
            if let Some(color) = frame.region.color_at(point) {
                blend_pixel(pixel, color, tint, layer.blend_mode);
            }
        }
    }
}
