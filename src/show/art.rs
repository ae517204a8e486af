//! Draws a map's own art.

use glam::Vec2;

use super::Lens;
use crate::engine::{Decals, Picture, Rect, Shape};
use crate::rules::{Art, ArtLayer, Parallax};

/// Adds all of `art` to `picture` as it stands in its editor: with no parallax and no animation.
pub fn draw_art(picture: &mut Picture, art: &Art, lens: Lens) {
    if !art.is_empty() {
        picture.fill(lens.rect(art.bounds), art.background);
    }
    art.layers.iter().for_each(|layer| draw_layer(picture, art, layer, lens, None));
}

/// With no `clock`, which is in milliseconds, it is still and has no parallax.
fn draw_layer(picture: &mut Picture, art: &Art, layer: &ArtLayer, lens: Lens, clock: Option<u64>) {
    let (parallax, visible) = (clock.map_or(Parallax::NONE, |_| layer.parallax), lens.visible());
    let shift = parallax.shift(visible.centre());
    let [min, max] = [visible.min.max(art.bounds.min), visible.max.min(art.bounds.max)];
    // Rounding may bring a little more into view.
    let view = Rect { min: (min - shift) / parallax.scale, max: (max - shift) / parallax.scale }.grown(1.0);
    let (scale, mut boxes): (Vec2, _) = (lens.scale * parallax.scale, Vec::new());
    layer.visit(view, |placed, area| {
        boxes
            .push((placed.motif.at(clock.unwrap_or(0)).clone(), Rect { min: area.min * scale, max: area.max * scale }));
    });
    let decals = Decals { boxes, shift: lens.point(shift), clip: lens.rect(art.bounds), mirrored: false };
    picture.shapes.push(Shape::Decals(decals.into()));
}
