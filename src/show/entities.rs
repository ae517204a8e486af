//! Draws the entities: by their kinds' own pictures, from sprite sheets or by their tiles, and with their flocks.

use glam::{IVec2, Vec2, uvec2, vec2};

use super::art::{self, EntityPictures};
use super::{ViewState, shapes};
use crate::engine::{Decals, Drawable, Picture, Rect, Sprite};
use crate::rules::{Area, Entity, EntitySprites, GameState, Mode, Part, Pen, Range, SpriteSheet, Status, TILE, Tile};

/// A picture may reach this far beyond its entity's body.
const REACH: IVec2 = IVec2::splat(12 * TILE);

/// The entities in or near `visible`, and the materials there, in the level's pixels; with all that they say and hold.
///
/// `among_art`, the guy and whatever has a tile are kept apart, as they go between its layers.
pub fn draw(state: &GameState, visible: Area, fraction: f32, among_art: bool) -> (Pen<'_>, EntityPictures) {
    let (level, near) = (state.level(), visible.grown(REACH));
    let (mut pen, mut midground) = (Pen::new(state, fraction), EntityPictures::default());
    for entity in state.near_including_dormant(near) {
        let part = level.part(entity.id);
        let before = pen.picture.shapes.len();
        let seen = match part.declared.range {
            Range::Within(range) => range.overlaps(near),
            Range::Walks | Range::Pushed => entity.body().overlaps(near),
            Range::Anywhere => true,
        };
        if seen {
            (part.appearance.draw)(entity, &mut pen);
        }
        if let Some(sheet) = level.spec().look.sprites.get(part.kind) {
            // A kind that draws nothing is hidden, as a taken coin is, unless the sheet has frames for that mode.
            let shows = pen.picture.shapes.drain(before..).count() > 0;
            if let Some(frames) = sheet.modes.get(&entity.mode.to_string()).or(shows.then_some(&sheet.frames)) {
                let frame = sheet.choose(frames, |count| pen.frame(entity, count));
                let sprite = sprite(sheet, frame, entity, pen.body(entity));
                pen.picture.add_sprite(sprite);
            }
        } else if let Some(costume) = part.appearance.sprites.as_ref().filter(|_| among_art)
            && is_itself(part, entity, &pen.picture.shapes[before..])
        {
            pen.picture.shapes.truncate(before);
            midground.sprites.shapes.push(Drawable::Decals(worn(costume, part, entity, &pen).into()));
        }
        if among_art && entity.id == state.guy().id {
            midground.guy.shapes.extend(pen.picture.shapes.drain(before..));
        }
    }
    for (ability, numbers) in state.abilities() {
        let shown = pen.picture.shapes.len();
        ability.moves.draw.iter().for_each(|draw| draw(state.guy(), numbers, &mut pen));
        // Its badges stay while he is dead.
        pen.picture.shapes.truncate(if state.status() == Status::Dead { shown } else { usize::MAX });
    }
    for entity in state.changed().chain(state.active()) {
        level.part(entity.id).appearance.hud.iter().for_each(|badges| badges(entity, &mut pen));
    }
    if among_art {
        pen.picture = art::with_outline(std::mem::take(&mut pen.picture), pen.palette.ground);
    }
    let materials = pen.picture.shapes.len();
    draw_materials(visible, &mut pen);
    if among_art {
        art::clip_to_unpainted_terrain(&mut pen.picture, materials, level);
    }
    (pen, midground)
}

/// Whether what its kind has `drawn` is the thing, and not a trace of it such as a fading ring or an open door's frame.
fn is_itself(part: &Part, entity: &Entity, drawn: &[Drawable]) -> bool {
    let is_solid = |shape: &Drawable| !matches!(shape, Drawable::Rect(_, color) if !color.is_opaque());
    entity.mode != Mode::TAKEN && drawn.iter().any(|shape| is_solid(shape) || entity.mode == part.entity.mode)
}

/// A thing's own tiles, moved as far as it has. What walks is mirrored when it turns round.
fn worn(costume: &EntitySprites, part: &Part, entity: &Entity, pen: &Pen) -> Decals {
    // A platform may begin part of the way along its track.
    let home = if entity.size == costume.area.size() { costume.area } else { part.entity.body() }.rect();
    let mirrored = matches!(part.declared.range, Range::Walks) && entity.facing != part.entity.facing;
    let boxes = costume.pictures.iter().map(|placed| {
        let across = if mirrored { 2.0 * (home.centre().x - placed.area.centre().x) } else { 0.0 };
        (placed.tile.frame_at(milliseconds(pen)).clone(), placed.area.moved(vec2(across, 0.0) - home.min))
    });
    let clip = pen.state.level().terrain().bounds().rect();
    Decals { boxes: boxes.collect(), shift: pen.body(entity).min, clip, mirrored }
}

/// The clock that art is animated by.
pub fn milliseconds(pen: &Pen) -> u64 {
    (f64::from(pen.clock()) * 1000.0).round() as u64
}

/// They are drawn last, so that he is seen through water.
fn draw_materials(visible: Area, pen: &mut Pen) {
    let (level, terrain) = (pen.state.level(), pen.state.level().terrain());
    if level.materials().is_empty() {
        return;
    }
    for cell in (Area { min: visible.min.max(IVec2::ZERO), max: visible.max.min(terrain.bounds().max) }).cells() {
        let (number, above) = (terrain.material(cell), cell - IVec2::Y);
        let is_top = terrain.material(above) != number && terrain.get(above) != Tile::Solid;
        let Some(material) = level.material(number) else { continue };
        let first = pen.picture.shapes.len();
        (material.draw)(Area::of_cell(cell).rect(), is_top, pen);
        if terrain.get(cell) < Tile::OneWay && terrain.touches(Area::of_cell(cell), Tile::Solid) {
            shapes::keep_out_of_the_ground(&mut pen.picture, first, terrain, cell);
        }
    }
    shapes::draw_materials(visible, pen);
}

/// One pixel of the sheet is one of the level, and the frame stands on the middle of the body's bottom edge.
fn sprite(sheet: &SpriteSheet, frame: u32, entity: &Entity, body: Rect) -> Sprite {
    let (columns, size) = (sheet.image.size.x / sheet.frame.x, sheet.frame.as_vec2());
    Sprite {
        image: sheet.image.clone(),
        corner: uvec2(frame % columns, frame / columns) * sheet.frame,
        size: sheet.frame,
        area: Rect::around(vec2(body.centre().x, body.max.y - size.y / 2.0), size),
        mirrored: entity.facing < 0,
    }
}

pub fn draw_flocks(picture: &mut Picture, state: &GameState, stage: &ViewState, fraction: f32) {
    let (palette, clock) = (state.level().spec().look.palette, state.elapsed().as_secs_f32());
    for (id, flock) in &stage.flocks {
        let hostile = state.level().part(*id).appearance.flock.is_some_and(|look| look.hostile);
        for boid in flock.boids() {
            let at = boid.between_ticks(fraction);
            if hostile {
                picture.fill(Rect::around(at, Vec2::splat(1.5 + (boid.number % 3) as f32 * 0.75)), palette.danger);
            } else {
                let glow = 0.65 + 0.35 * (clock * 3.0 + boid.number as f32 * 2.4).sin();
                picture.fill(Rect::around(at, Vec2::splat(5.0)), palette.gold.faded(0.16 * glow));
                picture.fill(Rect::around(at, Vec2::splat(2.0)), palette.gold.mix(palette.guy, 0.3).faded(glow));
            }
        }
    }
}
