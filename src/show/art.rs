//! Draws a level with the art of its Tiled or LDtk map.

use glam::{IVec2, Vec2, ivec2, vec2};

use super::{ViewTransform, ground};
use crate::engine::{Color, Decals, Drawable, Medium, Picture, Rect};
use crate::rules::{Area, Art, ArtLayer, Level, Look, Parallax, RoomArt};

/// The side of a cell, in the level's pixels.
const CELL_SIDE: f32 = 16.0;
/// The width, in the level's pixels, of the dark outline that makes boxhop's own figures stand out against any art.
const OUTLINE_WIDTH: f32 = 1.0;
/// The opacity at which the player shows through a layer that is in front.
const HIDDEN_PLAYER_OPACITY: f32 = 0.4;
/// Tiles are positioned relative to the multiple of this, in the level's pixels, that is nearest below the view.
const LOCAL_ORIGIN_STEP: f32 = 4096.0;

/// What is drawn between the art's back layers and its front layers, in the level's pixels.
#[derive(Default)]
pub(super) struct EntityPictures {
    /// The entities that are drawn with tiles from the map.
    pub sprites: Picture,
    /// The player.
    pub guy: Picture,
}

/// Adds all of a map's `art` to `picture` as it looks in the editor, with no parallax and no animation.
///
/// `transform` maps the level's pixels to the picture.
pub fn draw_art(picture: &mut Picture, art: &Art, transform: ViewTransform) {
    if art.is_empty() {
        return;
    }
    for (room, room_transform) in visible_rooms(art, transform) {
        picture.fill(room_transform.rect(room.bounds), room.background);
        for layer in &room.layers {
            picture.shapes.push(Drawable::Decals(Box::new(visible_tiles(room, layer, room_transform, None))));
        }
    }
}

/// Returns whether to draw a level with its map's art: it has some, and the device isn't a terminal, which is too
/// coarse.
pub(super) fn is_art_shown(look: &Look, medium: Medium) -> bool {
    medium == Medium::Pixels && !look.art.is_empty()
}

/// Adds `level` to `picture` with its map's art: the back layers, any terrain that the art doesn't show, the
/// `entities`, and then the front layers.
///
/// `time_ms` is the time for animated tiles. If it is `None`, they are still, and layers have no parallax.
pub(super) fn draw_level_with_art(
    picture: &mut Picture,
    level: &Level,
    entities: EntityPictures,
    transform: ViewTransform,
    time_ms: Option<u64>,
) {
    let Look { art, palette, .. } = &level.spec().look;
    for (room, room_transform) in visible_rooms(art, transform) {
        // The caller has already filled the picture with the first room's colour.
        if room.background != art.rooms[0].background {
            picture.fill(room_transform.rect(room.bounds), room.background);
        }
    }
    for tiles in visible_layers(art, transform, time_ms, |layer| !layer.is_in_front) {
        picture.shapes.push(Drawable::Decals(Box::new(tiles)));
    }
    draw_unpainted_terrain(picture, level, transform);
    fill_outside_level(picture, level, transform);

    let player_rects: Vec<(Rect, Color)> =
        opaque_rects(&entities.guy).map(|(rect, color)| (transform.rect(rect), color)).collect();
    picture.add_transformed(entities.sprites, transform.scale.x, transform.offset);
    picture.add_transformed(with_outline(entities.guy, palette.ground), transform.scale.x, transform.offset);

    let mut is_player_covered = false;
    for tiles in visible_layers(art, transform, time_ms, |layer| layer.is_in_front) {
        let covers_player = |area: Rect| player_rects.iter().any(|(rect, _)| rect.overlaps(area.moved(tiles.shift)));
        is_player_covered |= tiles.boxes.iter().any(|&(_, area)| covers_player(area));
        picture.shapes.push(Drawable::Decals(Box::new(tiles)));
    }
    // A faint copy of the player is drawn over the front layers, so that the player is never lost from sight.
    if is_player_covered {
        for (rect, color) in player_rects {
            picture.fill(rect, color.faded(HIDDEN_PLAYER_OPACITY));
        }
    }
}

/// Adds the terrain that the map's art doesn't show to `picture`, in boxhop's own style. Without this, the player could
/// run into ground or spikes that can't be seen.
fn draw_unpainted_terrain(picture: &mut Picture, level: &Level, transform: ViewTransform) {
    let Look { art, palette, .. } = &level.spec().look;
    if art.unpainted_terrain.is_empty() {
        return;
    }
    let has_details = |cell| has_unpainted_terrain(level, cell);
    let mut terrain = ground::draw_with_details(level.terrain(), palette, transform.visible_area(), 1.0, has_details);
    clip_to_unpainted_terrain(&mut terrain, 0, level);
    picture.add_transformed(terrain, transform.scale.x, transform.offset);
}

/// Fills the parts of the view that lie beyond the four edges of `level` with the palette's ground colour.
fn fill_outside_level(picture: &mut Picture, level: &Level, transform: ViewTransform) {
    let color = level.spec().look.palette.ground;
    let edges = transform.rect(level.terrain().bounds().rect());
    let view = transform.viewport.size;
    picture.fill(Rect { min: Vec2::ZERO, max: vec2(edges.min.x, view.y) }, color);
    picture.fill(Rect { min: Vec2::ZERO, max: vec2(view.x, edges.min.y) }, color);
    picture.fill(Rect { min: vec2(edges.max.x, 0.0), max: view }, color);
    picture.fill(Rect { min: vec2(0.0, edges.max.y), max: view }, color);
}

/// Returns the picture `figures` with a thin outline of `color` drawn behind each of its opaque rectangles.
pub(super) fn with_outline(figures: Picture, color: Color) -> Picture {
    let mut outlined = Picture::new(figures.background);
    for (rect, _) in opaque_rects(&figures) {
        outlined.fill(rect.grown(OUTLINE_WIDTH), color);
    }
    outlined.shapes.extend(figures.shapes);
    outlined
}

/// Iterates over the filled rectangles of `picture` that are fully opaque, with their colours.
fn opaque_rects(picture: &Picture) -> impl Iterator<Item = (Rect, Color)> {
    picture.shapes.iter().filter_map(|shape| match *shape {
        Drawable::Rect(rect, color) if color.is_opaque() => Some((rect, color)),
        _ => None,
    })
}

/// Clips a drawing of terrain to the cells of `level` that the map's own art leaves unpainted, so that the drawing does
/// not cover that art.
///
/// The drawing is the rectangles of `picture` from the index `first_shape` on, in the level's pixels.
pub(super) fn clip_to_unpainted_terrain(picture: &mut Picture, first_shape: usize, level: &Level) {
    for shape in picture.shapes.split_off(first_shape) {
        let Drawable::Rect(rect, color) = shape else { continue };
        let first_cell = (rect.min / CELL_SIDE).floor().as_ivec2().max(IVec2::ZERO);
        let end_cell = (rect.max / CELL_SIDE).ceil().as_ivec2().min(level.terrain().size());
        for row in first_cell.y..end_cell.y {
            for column in first_cell.x..end_cell.x {
                let cell = ivec2(column, row);
                if has_unpainted_terrain(level, cell) {
                    let cell_rect = Area::of_cell(cell).rect();
                    picture.fill(Rect { min: rect.min.max(cell_rect.min), max: rect.max.min(cell_rect.max) }, color);
                }
            }
        }
    }
}

/// Returns whether `cell` of `level` holds terrain that the map's art doesn't show.
fn has_unpainted_terrain(level: &Level, cell: IVec2) -> bool {
    let unpainted = &level.spec().look.art.unpainted_terrain;
    let terrain = level.terrain();
    !unpainted.is_empty() && terrain.has_cell(cell) && unpainted[(cell.y * terrain.size().x + cell.x) as usize]
}

/// Iterates over the rooms of `art` that are in view. Each comes with the transform from its own pixels to the picture.
fn visible_rooms(art: &Art, transform: ViewTransform) -> impl Iterator<Item = (&RoomArt, ViewTransform)> {
    art.rooms.iter().filter_map(move |room| {
        let room_transform = ViewTransform { offset: transform.point(room.corner), ..transform };
        room.bounds.overlaps(room_transform.visible_rect()).then_some((room, room_transform))
    })
}

/// Returns the tiles in view for each layer of `art` that `is_wanted` accepts, room by room and from back to front.
///
/// `time_ms` is the time for animated tiles, or `None` for still tiles and no parallax.
fn visible_layers(
    art: &Art,
    transform: ViewTransform,
    time_ms: Option<u64>,
    is_wanted: fn(&ArtLayer) -> bool,
) -> impl Iterator<Item = Decals> {
    visible_rooms(art, transform).flat_map(move |(room, room_transform)| {
        let layers = room.layers.iter().filter(move |layer| is_wanted(layer));
        layers.map(move |layer| visible_tiles(room, layer, room_transform, time_ms))
    })
}

/// Returns the tiles of one `layer` of a `room` that are in view, positioned in the picture and clipped to the room.
///
/// `transform` maps the room's pixels to the picture. `time_ms` is the time for animated tiles, or `None` for still
/// tiles and no parallax.
fn visible_tiles(room: &RoomArt, layer: &ArtLayer, transform: ViewTransform, time_ms: Option<u64>) -> Decals {
    let parallax = if time_ms.is_some() { layer.parallax } else { Parallax::NONE };
    let visible = transform.visible_rect();
    let layer_offset = parallax.offset_at(visible.centre());
    let to_layer = |point: Vec2| (point - layer_offset) / parallax.scale;
    let view =
        Rect { min: to_layer(visible.min.max(room.bounds.min)), max: to_layer(visible.max.min(room.bounds.max)) };
    // Rounding to the screen's pixels may bring a little more into view.
    let view = view.grown(1.0);

    // Measuring from a point near the view keeps the coordinates small enough for the painter, however long the level
    // is.
    let local_origin = (view.min / LOCAL_ORIGIN_STEP).trunc() * LOCAL_ORIGIN_STEP;
    let scale = transform.scale * parallax.scale;
    let mut boxes = Vec::new();
    layer.for_each_visible(view, |placed, area| {
        let area = Rect { min: (area.min - local_origin) * scale, max: (area.max - local_origin) * scale };
        boxes.push((placed.tile.frame_at(time_ms.unwrap_or(0)).clone(), area));
    });
    let shift = transform.point(layer_offset + local_origin * parallax.scale);
    Decals { boxes, shift, clip: transform.rect(room.bounds), mirrored: false }
}
