//! One-screen rooms of ledges, walls, gaps and spikes, put together at random, so that only some can be won.

use crate::canvas::LevelCanvas;

/// The tunings that the rooms are tried with. Each is the words for its row of the table, and its setting.
pub const TUNINGS: [(&str, &str); 3] =
    [("", ""), (", with a dash", "dash = true"), (", with a higher jump", "jump_height = 4.5")];

/// Makes a random room from `seed`, with this line of `tuning`.
pub fn room(seed: u64, tuning: &str) -> String {
    let mut canvas = LevelCanvas::new(seed, 40, 23, b'.');
    let mut column = 4;
    let mut ground = canvas.between(15, 20);
    canvas.fill(0, ground, 4, 23, b'#');
    canvas.put(1, ground - 1, b'@');
    while column < 34 {
        let width = match canvas.between(0, 8) {
            // A gap.
            0..=3 => canvas.between(3, 12),
            // A floor of spikes.
            4 => {
                let width = canvas.between(2, 10);
                canvas.fill(column, ground, width, 23, b'#');
                canvas.fill(column, ground - 1, width, 1, b'^');
                width
            }
            // A low tunnel, perhaps with spikes.
            5 => {
                let width = canvas.between(4, 8);
                let headroom = canvas.between(2, 4);
                let spikes = canvas.between(0, 5);
                canvas.fill(column, ground, width, 23, b'#');
                canvas.fill(column, 0, width, ground - headroom, b'#');
                canvas.fill(column + 1, ground - 1, spikes.min(width - 1), 1, b'^');
                width
            }
            // A wall of ground or of spikes.
            _ => {
                let height = canvas.between(1, 5);
                let glyph = [b'#', b'^'][canvas.between(0, 1)];
                canvas.fill(column, ground, 1, 23, b'#');
                canvas.fill(column, ground - height, 1, height, glyph);
                1
            }
        };
        column += width;
        ground = (ground + canvas.between(0, 4) - 2).clamp(10, 21);
        let width = canvas.between(3, 6);
        canvas.fill(column, ground, width, 23, b'#');
        column += width;
    }
    canvas.fill(column.min(38), 0, 40, 23, b'.');
    canvas.fill(column.min(38), ground, 40, 23, b'#');
    for _ in 0..canvas.between(0, 4) {
        let column = canvas.between(4, 34);
        let row = canvas.between(6, 14);
        let width = canvas.between(1, 4);
        let glyph = [b'#', b'#', b'=', b'^'][canvas.between(0, 3)];
        canvas.fill(column, row, width, 1, glyph);
    }
    canvas.put(39, ground - 1, b'G');
    format!("+++\n[tuning]\n{tuning}\n+++\n{}", canvas.into_text())
}
