//! One-screen rooms of ledges, walls, gaps and spikes, thrown together with no thought of whether they can be won.

use crate::sketch::Sketch;

/// The tunings that they are tried with, each with its name.
pub const TUNINGS: [(&str, &str); 3] =
    [("", ""), (", with a dash", "dash = true"), (", with a higher jump", "jump_height = 4.5")];

pub fn room(seed: u64, tuning: &str) -> String {
    let mut sketch = Sketch::new(seed, 40, 23, b'.');
    let (mut column, mut ground) = (4, sketch.between(15, 20));
    sketch.fill(0, ground, 4, 23, b'#');
    sketch.put(1, ground - 1, b'@');
    while column < 34 {
        let width = match sketch.between(0, 8) {
            0..=3 => sketch.between(3, 12),
            4 => {
                let width = sketch.between(2, 10);
                sketch.fill(column, ground, width, 23, b'#');
                sketch.fill(column, ground - 1, width, 1, b'^');
                width
            }
            5 => {
                let (width, headroom, spikes) = (sketch.between(4, 8), sketch.between(2, 4), sketch.between(0, 5));
                sketch.fill(column, ground, width, 23, b'#');
                sketch.fill(column, 0, width, ground - headroom, b'#');
                sketch.fill(column + 1, ground - 1, spikes.min(width - 1), 1, b'^');
                width
            }
            _ => {
                let (height, glyph) = (sketch.between(1, 5), [b'#', b'^'][sketch.between(0, 1)]);
                sketch.fill(column, ground, 1, 23, b'#');
                sketch.fill(column, ground - height, 1, height, glyph);
                1
            }
        };
        (column, ground) = (column + width, (ground + sketch.between(0, 4) - 2).clamp(10, 21));
        let width = sketch.between(3, 6);
        sketch.fill(column, ground, width, 23, b'#');
        column += width;
    }
    sketch.fill(column.min(38), 0, 40, 23, b'.');
    sketch.fill(column.min(38), ground, 40, 23, b'#');
    for _ in 0..sketch.between(0, 4) {
        let (column, row, width) = (sketch.between(4, 34), sketch.between(6, 14), sketch.between(1, 4));
        let glyph = [b'#', b'#', b'=', b'^'][sketch.between(0, 3)];
        sketch.fill(column, row, width, 1, glyph);
    }
    sketch.put(39, ground - 1, b'G');
    format!("+++\n[tuning]\n{tuning}\n+++\n{}", sketch.text())
}
