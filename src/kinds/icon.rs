//! Tiny pictures that are written as rows of text, where each `#` is one dot.

use glam::{Vec2, vec2};

use crate::engine::{Color, Rect};
use crate::rules::Pen;

/// Draws each `#` of `rows` as a square that is `dot_size` pixels wide, with the whole icon centred on `centre`.
pub fn draw(rows: &[&str], centre: Vec2, dot_size: f32, color: Color, pen: &mut Pen) {
    for (row, text) in rows.iter().enumerate() {
        let middle = vec2(text.len() as f32 - 1.0, rows.len() as f32 - 1.0) / 2.0;
        for (column, _) in text.match_indices('#') {
            let from_middle = vec2(column as f32, row as f32) - middle;
            pen.fill(Rect::around(centre + from_middle * dot_size, Vec2::splat(dot_size)), color);
        }
    }
}

/// Draws a downward arrow that bobs above `point`, to invite the player to stand there.
pub fn draw_step_here_arrow(point: Vec2, color: Color, pen: &mut Pen) {
    let height = 8.0 + 1.5 * (pen.clock() * 5.0).sin();
    draw(&["#####", ".###.", "..#.."], point - vec2(0.0, height), 1.5, color.faded(0.8), pen);
}

/// Draws `digits` centred on `centre`, in a font of 3 by 5 pixels.
pub fn draw_digits(digits: &str, centre: Vec2, color: Color, pen: &mut Pen) {
    /// The digits 0 to 9 side by side. Each is three columns wide, and is followed by a space.
    const FONT: [&str; 5] = [
        "### .#. ### ### #.# ### ### ### ### ###",
        "#.# ##. ..# ..# #.# #.. #.. ..# #.# #.#",
        "#.# .#. ### ### ### ### ### ..# ### ###",
        "#.# .#. #.. ..# ..# ..# #.# ..# #.# ..#",
        "### ### ### ### ..# ### ### ..# ### ###",
    ];
    for (index, digit) in digits.chars().filter_map(|character| character.to_digit(10)).enumerate() {
        let first_column = 4 * digit as usize;
        let rows = FONT.map(|row| &row[first_column..first_column + 3]);
        let from_centre = 4.0 * index as f32 - 2.0 * (digits.len() - 1) as f32;
        draw(&rows, centre + vec2(from_centre, 0.0), 1.0, color, pen);
    }
}
