//! Solid terrain that carries all that stands on it.

use glam::vec2;

use crate::engine::Rect;
use crate::rules::{Cue, Kind, Material, Moves, Note, Pen, Reach, Tile, When};

const RATTLE: Cue = Cue::new("belt", &[Note::reed(95, 80, 70).loud(12), Note::hiss(1500, 1100, 30).loud(8)]);

pub fn kind() -> Kind {
    Kind::terrain("conveyor", &["speed"], Tile::Solid, |place| {
        let (tiles, beat) = (place.number("speed", 4.0, -60.0..=60.0)?, place.ticks(0.2).max(1));
        let moves = Moves::new().posts_no_mail().reach(|_| Reach::nothing()).on(When::Start, move |guy| {
            if guy.age().is_multiple_of(beat) {
                guy.cue(RATTLE);
            }
        });
        let draw = move |cell, is_top, pen: &mut Pen| draw(cell, is_top, tiles as f32, pen);
        Ok(Material::new(draw).carries(place.per_tick(tiles)).gives(moves))
    })
}

/// A belt whose slats run at its speed, over an arrow.
fn draw(cell: Rect, is_top: bool, tiles_a_second: f32, pen: &mut Pen) {
    let palette = pen.palette;
    pen.fill(cell, palette.ground.mix(palette.accent, 0.16));
    if !is_top {
        return;
    }
    pen.fill(cell.part(0.0, 0.0, 1.0, 0.25), palette.accent.mix(palette.ground, 0.55));
    for slat in [-8.0, 0.0, 8.0] {
        let left = slat + (pen.clock() * tiles_a_second * 16.0).rem_euclid(8.0);
        let (from, to) = (left.max(0.0), (left + 4.0).min(16.0));
        pen.fill(Rect::new(cell.min.x + from, cell.min.y, (to - from).max(0.0), 3.0), palette.accent);
    }
    for (along, aside) in [(1.5, 0.0), (0.0, 1.5), (0.0, -1.5), (-1.5, 3.0), (-1.5, -3.0)] {
        let centre = cell.centre() + vec2(along * tiles_a_second.signum(), 2.0 + aside);
        pen.fill(Rect::around(centre, vec2(2.0, 1.6)), palette.accent.mix(palette.ground, 0.3));
    }
}
