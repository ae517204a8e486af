//! A conveyor: solid terrain that carries whatever stands on it.

use glam::vec2;

use crate::engine::Rect;
use crate::rules::{Cue, Kind, Material, Moves, Note, Pen, Placement, Problem, Reach, Tile, Unit, When};

const RATTLE: Cue = Cue::new("belt", &[Note::reed(95, 80, 70).loud(12), Note::hiss(1500, 1100, 30).loud(8)]);
const SECONDS_BETWEEN_RATTLES: f64 = 0.2;

/// Returns the `conveyor` kind.
pub fn kind() -> Kind {
    Kind::terrain("conveyor", &["speed"], Tile::Solid, build_conveyor)
        .describe("Solid ground that carries the player and crates along.")
        .help("speed", "How fast it carries to the right. A negative speed carries to the left.")
}

/// Reads a conveyor's speed and builds its material, which rattles while the player stands on it.
fn build_conveyor(place: &Placement) -> Result<Material, Problem> {
    let tiles_per_second = place.measure("speed", Unit::TilesPerSecond, 4.0, -60.0..=60.0)?;
    let rattle_interval = place.ticks(SECONDS_BETWEEN_RATTLES).max(1);
    let moves = Moves::new().posts_no_mail().reach(|_| Reach::nothing()).on(When::Start, move |guy| {
        if guy.age().is_multiple_of(rattle_interval) {
            guy.cue(RATTLE);
        }
    });
    let draw = move |cell, is_top, pen: &mut Pen| draw_conveyor(cell, is_top, tiles_per_second as f32, pen);
    Ok(Material::new(draw).carries(place.per_tick(tiles_per_second)).gives(moves))
}

/// Draws one cell of a conveyor. A cell at the top has a belt whose slats move at the conveyor's speed, and an arrow that
/// shows its direction.
fn draw_conveyor(cell: Rect, is_top: bool, tiles_per_second: f32, pen: &mut Pen) {
    const CELL_PIXELS: f32 = 16.0;
    const SLAT_SPACING: f32 = 8.0;
    const SLAT_WIDTH: f32 = 4.0;

    let palette = pen.palette;
    pen.fill(cell, palette.ground.mix(palette.accent, 0.16));
    if !is_top {
        return;
    }
    let belt = cell.part(0.0, 0.0, 1.0, 0.25);
    pen.fill(belt, palette.accent.mix(palette.ground, 0.55));

    let scroll = (pen.clock() * tiles_per_second * CELL_PIXELS).rem_euclid(SLAT_SPACING);
    for slat_start in [-SLAT_SPACING, 0.0, SLAT_SPACING] {
        let left = (slat_start + scroll).max(0.0);
        let right = (slat_start + scroll + SLAT_WIDTH).min(CELL_PIXELS);
        pen.fill(Rect::new(cell.min.x + left, cell.min.y, (right - left).max(0.0), 3.0), palette.accent);
    }

    let arrow_dots = [(1.5, 0.0), (0.0, 1.5), (0.0, -1.5), (-1.5, 3.0), (-1.5, -3.0)];
    for (forward, down) in arrow_dots {
        let centre = cell.centre() + vec2(forward * tiles_per_second.signum(), 2.0 + down);
        pen.fill(Rect::around(centre, vec2(2.0, 1.6)), palette.accent.mix(palette.ground, 0.3));
    }
}
