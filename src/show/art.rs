//! Draws a map's own art, and the level among its layers.

use glam::{IVec2, Vec2, ivec2, vec2};

use super::{ViewTransform, ground};
use crate::engine::{Color, Decals, Drawable, Medium, Picture, Rect};
use crate::rules::{Area, Art, ArtLayer, Level, Look, Parallax, RoomArt};

/// In the level's pixels: the dark line that sets boxhop's own figures off from any art.
const RIM: f32 = 1.0;
/// How much of the guy is seen through a layer in front of him.
const SEEN_THROUGH: f32 = 0.4;
/// In the level's pixels: how far the view goes before boxes are counted from a new point.
const STRIDE: f32 = 4096.0;

/// What stands between the layers behind and those in front, in the level's pixels.
#[derive(Default)]
pub(super) struct EntityPictures {
    pub sprites: Picture,
    pub guy: Picture,
}

/// Adds all of `art` to `picture` as it stands in its editor: with no parallax and no animation.
pub fn draw_art(picture: &mut Picture, art: &Art, lens: ViewTransform) {
    for (panel, lens) in panels(art, lens).filter(|_| !art.is_empty()) {
        picture.fill(lens.rect(panel.bounds), panel.background);
        picture
            .shapes
            .extend(panel.layers.iter().map(|layer| Drawable::Decals(decals(panel, layer, lens, None).into())));
    }
}

/// Those in view, each with the lens for its own lengths.
fn panels(art: &Art, lens: ViewTransform) -> impl Iterator<Item = (&RoomArt, ViewTransform)> {
    let all = art.rooms.iter().map(move |panel| (panel, ViewTransform { offset: lens.point(panel.corner), ..lens }));
    all.filter(|(panel, lens)| panel.bounds.overlaps(lens.visible_rect()))
}

/// A terminal is too coarse for art.
pub(super) fn is_art_shown(look: &Look, medium: Medium) -> bool {
    medium == Medium::Pixels && !look.art.is_empty()
}

/// With no `clock`, which is in milliseconds, the art is still and has no parallax.
pub(super) fn draw_level_with_art(
    picture: &mut Picture,
    level: &Level,
    midground: EntityPictures,
    lens: ViewTransform,
    clock: Option<u64>,
) {
    let (Look { art, palette, .. }, EntityPictures { sprites: costumes, guy }) = (&level.spec().look, midground);
    let layers = |in_front| {
        panels(art, lens).flat_map(move |(panel, lens)| {
            let layers = panel.layers.iter().filter(move |it| it.is_in_front == in_front);
            layers.map(move |layer| decals(panel, layer, lens, clock))
        })
    };
    // The first room's colour is the sky's.
    for (panel, lens) in panels(art, lens).filter(|(panel, _)| panel.background != art.rooms[0].background) {
        picture.fill(lens.rect(panel.bounds), panel.background);
    }
    picture.shapes.extend(layers(false).map(|layer| Drawable::Decals(layer.into())));
    if !art.unpainted_terrain.is_empty() {
        let mut ground =
            ground::draw_with_details(level.terrain(), palette, lens.visible_area(), 1.0, |cell| is_bare(level, cell));
        clip_to_unpainted_terrain(&mut ground, 0, level);
        picture.add_transformed(ground, lens.scale.x, lens.offset);
    }
    let (edges, view) = (lens.rect(level.terrain().bounds().rect()), lens.viewport.size);
    let beyond = [
        Rect { min: Vec2::ZERO, max: vec2(edges.min.x, view.y) },
        Rect { min: Vec2::ZERO, max: vec2(view.x, edges.min.y) },
        Rect { min: vec2(edges.max.x, 0.0), max: view },
        Rect { min: vec2(0.0, edges.max.y), max: view },
    ];
    beyond.into_iter().for_each(|side| picture.fill(side, palette.ground));

    let figure: Vec<(Rect, Color)> = opaque_rects(&guy).map(|(rect, color)| (lens.rect(rect), color)).collect();
    picture.add_transformed(costumes, lens.scale.x, lens.offset);
    picture.add_transformed(with_outline(guy, palette.ground), lens.scale.x, lens.offset);
    let mut is_behind = false;
    for layer in layers(true) {
        let covers = |area: Rect| figure.iter().any(|(rect, _)| rect.overlaps(area.moved(layer.shift)));
        is_behind |= layer.boxes.iter().any(|&(_, area)| covers(area));
        picture.shapes.push(Drawable::Decals(layer.into()));
    }
    figure.into_iter().filter(|_| is_behind).for_each(|(rect, color)| picture.fill(rect, color.faded(SEEN_THROUGH)));
}

/// `figures`, with a line round them.
pub(super) fn with_outline(figures: Picture, color: Color) -> Picture {
    let rims = opaque_rects(&figures).map(|(rect, _)| Drawable::Rect(rect.grown(RIM), color));
    Picture { shapes: rims.chain(figures.shapes.iter().cloned()).collect(), ..figures }
}

fn opaque_rects(picture: &Picture) -> impl Iterator<Item = (Rect, Color)> {
    picture.shapes.iter().filter_map(|shape| match *shape {
        Drawable::Rect(rect, color) if color.is_opaque() => Some((rect, color)),
        _ => None,
    })
}

/// Cuts the terrain in `picture`, from the `first` rectangle on, to the cells where the art doesn't show it.
pub(super) fn clip_to_unpainted_terrain(picture: &mut Picture, first: usize, level: &Level) {
    for shape in picture.shapes.split_off(first) {
        let Drawable::Rect(rect, color) = shape else { continue };
        let min = (rect.min / 16.0).floor().as_ivec2().max(IVec2::ZERO);
        let max = (rect.max / 16.0).ceil().as_ivec2().min(level.terrain().size());
        for cell in (min.y..max.y).flat_map(|row| (min.x..max.x).map(move |column| ivec2(column, row))) {
            if is_bare(level, cell) {
                let cell = Area::of_cell(cell).rect();
                picture.fill(Rect { min: rect.min.max(cell.min), max: rect.max.min(cell.max) }, color);
            }
        }
    }
}

fn is_bare(level: &Level, cell: IVec2) -> bool {
    let (bare, terrain) = (&level.spec().look.art.unpainted_terrain, level.terrain());
    !bare.is_empty() && terrain.has_cell(cell) && bare[(cell.y * terrain.size().x + cell.x) as usize]
}

fn decals(panel: &RoomArt, layer: &ArtLayer, lens: ViewTransform, clock: Option<u64>) -> Decals {
    let (parallax, visible) = (clock.map_or(Parallax::NONE, |_| layer.parallax), lens.visible_rect());
    let shift = parallax.shift(visible.centre());
    let [min, max] = [visible.min.max(panel.bounds.min), visible.max.min(panel.bounds.max)];
    // Rounding may bring a little more into view.
    let view = Rect { min: (min - shift) / parallax.scale, max: (max - shift) / parallax.scale }.grown(1.0);
    // Boxes count from a point near the view, so that they are within a painter's reach however long the level is.
    let (near, scale, mut boxes) = ((view.min / STRIDE).trunc() * STRIDE, lens.scale * parallax.scale, Vec::new());
    layer.for_each_visible(view, |placed, Rect { min, max }| {
        let area = Rect { min: (min - near) * scale, max: (max - near) * scale };
        boxes.push((placed.tile.frame_at(clock.unwrap_or(0)).clone(), area));
    });
    Decals { boxes, shift: lens.point(shift + near * parallax.scale), clip: lens.rect(panel.bounds), mirrored: false }
}
