//! Draws terrain with the images that a level's `[sprites]` gives it.

use glam::{IVec2, uvec2};

use crate::engine::{Picture, Sprite};
use crate::rules::{Area, Level, SpriteSheet, Tile};

const MILLIS_PER_FRAME: u64 = 100;

/// Returns the sprite sheet of the terrain in `cell`: that of its glyph, or else of its material, or else of its tile.
/// Below the level, solid ground goes on as its bottom row has it.
pub fn sheet_at(level: &Level, cell: IVec2) -> Option<&SpriteSheet> {
    let look = &level.spec().look;
    if look.sprites.is_empty() {
        return None;
    }
    let terrain = level.terrain();
    let cell_in_level = cell.min(terrain.size() - 1);
    let tile = terrain.get(cell_in_level);
    if cell != cell_in_level && tile != Tile::Solid {
        return None;
    }
    let glyph = look.terrain_glyph(cell_in_level);
    let of_glyph = glyph.and_then(|glyph| look.sprites.get(&*glyph.encode_utf8(&mut [0; 4])));
    let kind = match usize::from(terrain.material(cell_in_level)).checked_sub(1) {
        Some(index) => &level.spec().materials[index].kind,
        None => tile.name(),
    };
    of_glyph.or(look.sprites.get(kind))
}

/// Fills `cell` with the frame of `sheet` that shows at the time `millis`.
pub fn draw(picture: &mut Picture, level: &Level, sheet: &SpriteSheet, cell: IVec2, millis: u64) {
    let frames = sheet.modes.get(animation_at(level, cell)).unwrap_or(&sheet.frames);
    let frame = sheet.choose(frames, |count| (millis / MILLIS_PER_FRAME) as usize % count);
    let frames_per_row = sheet.image.size.x / sheet.frame.x;
    picture.add_sprite(Sprite {
        image: sheet.image.clone(),
        corner: uvec2(frame % frames_per_row, frame / frames_per_row) * sheet.frame,
        size: sheet.frame,
        area: Area::of_cell(cell).rect(),
        mirrored: false,
    });
}

/// Returns the name of the list of frames that suits `cell`, or an empty name for the default list.
fn animation_at(level: &Level, cell: IVec2) -> &'static str {
    let terrain = level.terrain();
    if terrain.get(cell) == Tile::Spikes {
        return match terrain.spike_direction(cell) {
            IVec2::Y => "down",
            IVec2::NEG_X => "left",
            IVec2::X => "right",
            _ => "up",
        };
    }
    let above = cell - IVec2::Y;
    let is_like_above = (terrain.get(above), terrain.material(above)) == (terrain.get(cell), terrain.material(cell));
    if is_like_above || terrain.get(above) == Tile::Solid || !terrain.has_cell(cell) { "" } else { "top" }
}
