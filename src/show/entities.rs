//! Draws a level's entities, in level pixels.
//!
//! An entity's kind always draws it first. That drawing is then replaced if the level has a sprite sheet for the kind,
//! or if the entity came from a map and has tiles of its own there.

use glam::{IVec2, Vec2, uvec2, vec2};

use super::art::{self, EntityPictures};
use super::{ViewState, materials};
use crate::engine::{Decals, Drawable, Picture, Rect, Sprite};
use crate::rules::{Area, Entity, EntitySprites, GameState, Mode, Part, Pen, Range, SpriteSheet, Status, TILE};

/// An entity's drawing may reach this far beyond its body, so entities this far outside the view are drawn too.
const DRAWING_MARGIN: IVec2 = IVec2::splat(12 * TILE);

/// Draws the entities in or near the `visible` area, and the materials such as water there.
///
/// The returned pen holds the drawing, what the entities say, and their badges (labels for what the player carries).
/// `tick_fraction` places the entities between ticks: 0 is the previous tick, and 1 is `state`.
///
/// If the level `has_art` from a map, the player and the entities that have tiles are returned as separate pictures,
/// because they go between the art's layers.
pub fn draw(state: &GameState, visible: Area, tick_fraction: f32, has_art: bool) -> (Pen<'_>, EntityPictures) {
    let level = state.level();
    let nearby = visible.grown(DRAWING_MARGIN);
    let mut pen = Pen::new(state, tick_fraction);
    let mut between_layers = EntityPictures::default();

    for entity in state.near_including_dormant(nearby) {
        let part = level.part(entity.id);
        if part.is_bodiless(entity) {
            continue;
        }
        let first_shape = pen.picture.shapes.len();
        if may_be_visible(part, entity, nearby) {
            (part.appearance.draw)(entity, &mut pen);
        }
        if let Some((_, sheet)) = level.sprite_sheet_of(part) {
            replace_with_sprite(&mut pen, first_shape, sheet, entity);
        } else if has_art
            && let Some(tiles) = &part.appearance.sprites
            && is_present(part, entity, &pen.picture.shapes[first_shape..])
        {
            pen.picture.shapes.truncate(first_shape);
            between_layers.sprites.shapes.push(Drawable::Decals(Box::new(map_tiles(tiles, part, entity, &pen))));
        }
        if has_art && entity.id == state.guy().id {
            between_layers.guy.shapes.extend(pen.picture.shapes.drain(first_shape..));
        }
    }
    draw_abilities(state, &mut pen);
    collect_badges(state, &mut pen);
    if has_art {
        pen.picture = art::with_outline(std::mem::take(&mut pen.picture), pen.palette.ground);
    }

    // Materials go last, so that the player is seen through water.
    let first_material_shape = pen.picture.shapes.len();
    materials::draw(visible, &mut pen);
    if has_art {
        art::clip_to_unpainted_terrain(&mut pen.picture, first_material_shape, level);
    }
    (pen, between_layers)
}

/// Returns whether anything that `entity` draws could be in `area`. If not, drawing it can be skipped.
///
/// `part` is the entity's unchanging definition, which declares where its body can ever be. An entity that stays within
/// a fixed box may draw all over that box, as a platform draws its track.
fn may_be_visible(part: &Part, entity: &Entity, area: Area) -> bool {
    match part.declared.range {
        Range::Within(range) => range.overlaps(area),
        Range::Walks | Range::Pushed => entity.body().overlaps(area),
        Range::Anywhere => true,
    }
}

/// Lets each of the player's abilities, such as the dash, draw itself.
///
/// While the player is dead, the shapes are thrown away. The abilities are still called, because they may also add
/// badges, the labels at the side of the screen.
fn draw_abilities(state: &GameState, pen: &mut Pen) {
    let first_shape = pen.picture.shapes.len();
    for (ability, stored_numbers) in state.abilities() {
        if let Some(draw) = &ability.moves.draw {
            draw(state.guy(), stored_numbers, pen);
        }
    }
    if state.status() == Status::Dead {
        pen.picture.shapes.truncate(first_shape);
    }
}

/// Lets entities add their badges to `pen`. A badge is a label at the side of the screen, such as for a carried key.
///
/// Every entity that is active, or that play has changed, is asked. It need not be in view.
fn collect_badges(state: &GameState, pen: &mut Pen) {
    for entity in state.changed().chain(state.active()) {
        if let Some(add_badges) = &state.level().part(entity.id).appearance.hud {
            add_badges(entity, pen);
        }
    }
}

/// Replaces the built-in drawing of `entity` with a frame of the sprite `sheet`.
///
/// That drawing is everything in `pen` from index `first_shape` on. The sheet may have special frames for the entity's
/// mode (its current state, such as idle or dead), and those are always used. Otherwise an entity that drew nothing,
/// such as a collected coin, gets no sprite either.
fn replace_with_sprite(pen: &mut Pen, first_shape: usize, sheet: &SpriteSheet, entity: &Entity) {
    let was_drawn = pen.picture.shapes.len() > first_shape;
    pen.picture.shapes.truncate(first_shape);
    let frames = match sheet.modes.get(&entity.mode.to_string()) {
        Some(frames_for_mode) => frames_for_mode,
        None if was_drawn => &sheet.frames,
        None => return,
    };
    let frame = sheet.choose(frames, |count| pen.frame(entity, count));
    let sprite = sprite_for_frame(sheet, frame, entity, pen.body(entity));
    pen.picture.add_sprite(sprite);
}

/// Cuts the numbered `frame` out of `sheet`, and stands it on the middle of the bottom edge of `body`. One pixel of the
/// sheet is one level pixel. The sprite is mirrored if `entity` faces left.
fn sprite_for_frame(sheet: &SpriteSheet, frame: u32, entity: &Entity, body: Rect) -> Sprite {
    let frames_per_row = sheet.image.size.x / sheet.frame.x;
    let size = sheet.frame.as_vec2();
    Sprite {
        image: sheet.image.clone(),
        corner: uvec2(frame % frames_per_row, frame / frames_per_row) * sheet.frame,
        size: sheet.frame,
        area: Rect::around(vec2(body.centre().x, body.max.y - size.y / 2.0), size),
        mirrored: entity.facing < 0,
    }
}

/// Guesses whether `entity` is really there, to decide whether to draw it with its tiles from the map.
///
/// `drawn` is its built-in drawing, which may be only a trace, such as a fading ring or the frame of an open door. The
/// entity is there if it drew something opaque. A translucent drawing counts only while the entity is in the mode (the
/// state) in which it began, which `part` holds. A collected entity is never there.
fn is_present(part: &Part, entity: &Entity, drawn: &[Drawable]) -> bool {
    if entity.mode == Mode::TAKEN || drawn.is_empty() {
        return false;
    }
    let is_translucent = |shape: &Drawable| matches!(shape, Drawable::Rect(_, color) if !color.is_opaque());
    entity.mode == part.entity.mode || !drawn.iter().all(is_translucent)
}

/// Returns the `tiles` that show `entity` in its Tiled or LDtk map, moved to where the entity is in this frame.
///
/// `part` is the entity's unchanging definition, which says how it started. The tiles of something that walks are
/// mirrored when it has turned around.
fn map_tiles(tiles: &EntitySprites, part: &Part, entity: &Entity, pen: &Pen) -> Decals {
    // The tiles' own area is preferred as the origin, because a platform may start partway along its track.
    let origin = if entity.size == tiles.area.size() { tiles.area } else { part.entity.body() }.rect();
    let mirrored = matches!(part.declared.range, Range::Walks) && entity.facing != part.entity.facing;
    let mut boxes = Vec::new();
    for placed in tiles.pictures.iter() {
        let mirror_shift = if mirrored { 2.0 * (origin.centre().x - placed.area.centre().x) } else { 0.0 };
        let area = placed.area.moved(vec2(mirror_shift, 0.0) - origin.min);
        boxes.push((placed.tile.frame_at(animation_millis(pen)).clone(), area));
    }
    Decals { boxes, shift: pen.body(entity).min, clip: pen.state.level().terrain().bounds().rect(), mirrored }
}

/// Returns the time of the frame that `pen` is drawing, in milliseconds. It chooses the frames of a map's animated
/// tiles.
pub fn animation_millis(pen: &Pen) -> u64 {
    (f64::from(pen.clock()) * 1000.0).round() as u64
}

/// Draws the boids (small flying creatures) that swarm around entities. A hostile swarm is specks in the danger colour,
/// and any other flock is twinkling fireflies.
///
/// `tick_fraction`, from 0 to 1, is how much of a tick has passed since the last one, for smooth motion between ticks.
pub fn draw_flocks(picture: &mut Picture, state: &GameState, view_state: &ViewState, tick_fraction: f32) {
    let palette = state.level().spec().look.palette;
    let seconds = state.elapsed().as_secs_f32();
    for (id, flock) in &view_state.flocks {
        let is_hostile = state.level().part(*id).appearance.flock.is_some_and(|look| look.hostile);
        for boid in flock.boids() {
            let square = |side| Rect::around(boid.between_ticks(tick_fraction), Vec2::splat(side));
            if is_hostile {
                picture.fill(square(1.5 + (boid.number % 3) as f32 * 0.75), palette.danger);
            } else {
                let brightness = 0.65 + 0.35 * (seconds * 3.0 + boid.number as f32 * 2.4).sin();
                picture.fill(square(5.0), palette.gold.faded(0.16 * brightness));
                picture.fill(square(2.0), palette.gold.mix(palette.guy, 0.3).faded(brightness));
            }
        }
    }
}
