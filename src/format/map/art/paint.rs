//! Paints a drawing to an image. Each pixel takes the colour that lies under its centre, so nothing blurs and no seam shows.

use glam::{DVec2, UVec2, Vec4, uvec2};

use super::drawing::{DrawnLayer, Frame, MapDrawing, Sprite};
use crate::engine::{Image, PIXEL_CENTRE};
use crate::format::image::blend::Blend;
use crate::format::image::colors::{from_shares, to_shares};
use crate::format::map::limits::Quota;
use crate::rules::Problem;

const MOST_PIXELS: f64 = 128e6;

impl MapDrawing {
    pub fn paint(&self) -> Result<Image, Problem> {
        let sprites = || self.layers.iter().flat_map(|layer| layer.sprites.iter().map(move |sprite| (layer, sprite)));
        let (size, mut work) = (picture_size(self.size)?, Quota::PAINTED_PIXELS);
        for (layer, sprite) in sprites() {
            let (min, max) = reach(layer, &first_frame(sprite), size);
            work.spend((max - min).element_product())?;
        }
        let mut canvas = Image { size, pixels: vec![self.background; size.element_product() as usize] };
        sprites().for_each(|(layer, sprite)| draw(layer, &first_frame(sprite), &mut canvas));
        Ok(canvas)
    }
}

/// In its place on the map.
fn first_frame(sprite: &Sprite) -> Frame {
    let mut frame = sprite.frames[0].clone();
    frame.placement.translation += sprite.at;
    frame
}

/// The top left and bottom right of the pixels that a frame may touch.
fn reach(layer: &DrawnLayer, frame: &Frame, canvas: UVec2) -> (UVec2, UVec2) {
    let (min, max) = frame.bounds();
    let [min, max] = [min.floor(), max.ceil()].map(|point| point.as_uvec2().min(canvas));
    let (min, max) = (UVec2::select(layer.repeats, UVec2::ZERO, min), UVec2::select(layer.repeats, canvas, max));
    if min.cmplt(max).all() && frame.placement.matrix2.determinant().is_normal() { (min, max) } else { (min, min) }
}

fn draw(layer: &DrawnLayer, frame: &Frame, canvas: &mut Image) {
    let (min, max) = reach(layer, frame, canvas.size);
    if min == max {
        return;
    }
    let (to_cut, is_plain) = (frame.placement.inverse(), frame.tint == Vec4::ONE && layer.blend == Blend::Normal);
    for (y, row) in (min.y..max.y).zip(canvas.pixels.chunks_exact_mut(canvas.size.x as usize).skip(min.y as usize)) {
        for (x, pixel) in (min.x..max.x).zip(&mut row[min.x as usize..]) {
            let mut point = to_cut.transform_point2(uvec2(x, y).as_dvec2() + PIXEL_CENTRE);
            if layer.repeats.any() {
                point = DVec2::select(layer.repeats, point - point.floor(), point);
            }
            match frame.cut.color_at(point) {
                Some(color) if is_plain && color.is_opaque() => *pixel = color,
                Some(color) if f32::from(color.0[3]) * frame.tint.w >= 0.5 => {
                    *pixel = from_shares(layer.blend.lay(to_shares(color) * frame.tint, to_shares(*pixel)));
                }
                _ => {}
            }
        }
    }
}

/// The size of the whole picture, if one can be made of it.
fn picture_size(size: DVec2) -> Result<UVec2, Problem> {
    let refuse = |why| Err(Problem::new(format!("the map is {} x {} pixels; {why}", size.x, size.y)));
    match size.element_product() {
        ..1.0 => refuse("there is nothing to draw"),
        ..=MOST_PIXELS => Ok(size.as_uvec2()),
        _ => refuse("the limit for its art is 128 million pixels"),
    }
}
