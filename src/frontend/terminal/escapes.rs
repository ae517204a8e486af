//! The fewest bytes that turn one screenful of cells into the next.

use std::fmt::Write;

use super::cells::{COVERED, Cell, Cells};
use crate::engine::Color;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colors {
    None,
    Indexed,
    True,
}

/// A cell as the terminal will show it: colours that it can't tell apart are equal here.
#[derive(Clone, Copy, PartialEq)]
struct Shown {
    character: char,
    ink: u32,
    paper: u32,
    bold: bool,
}

pub fn changes(before: Option<&Cells>, after: &Cells, colors: Colors) -> String {
    let before = before.filter(|before| before.size == after.size);
    let (mut out, width) = (String::new(), after.size.x as usize);
    let (mut cursor, mut ink, mut paper, mut bold) = (None, None, None, false);
    for (index, cell) in after.cells.iter().map(|cell| colors.show(cell)).enumerate() {
        if cell.character == COVERED || before.is_some_and(|before| colors.show(&before.cells[index]) == cell) {
            continue;
        }
        if cursor != Some(index) || index % width == 0 {
            _ = write!(out, "\x1b[{};{}H", index / width + 1, index % width + 1);
        }
        let mut codes = Vec::new();
        if std::mem::replace(&mut bold, cell.bold) != cell.bold {
            codes.push(if bold { "1" } else { "22" }.to_owned());
        }
        if cell.character != ' ' && ink.replace(cell.ink) != Some(cell.ink) {
            codes.extend(colors.code(38, cell.ink));
        }
        if paper.replace(cell.paper) != Some(cell.paper) {
            codes.extend(colors.code(48, cell.paper));
        }
        if !codes.is_empty() {
            _ = write!(out, "\x1b[{}m", codes.join(";"));
        }
        out.push(cell.character);
        // Terminals disagree on the width of some characters.
        cursor = (cell.character.is_ascii() || cell.character == '▀').then_some(index + 1);
    }
    // A terminal that knows these marks shows the frame all at once.
    if out.is_empty() { out } else { format!("\x1b[?2026h{out}\x1b[0m\x1b[?2026l") }
}

impl Colors {
    fn show(self, cell: &Cell) -> Shown {
        let number = |Color([red, green, blue, _]): Color| match self {
            Self::None => 0,
            Self::Indexed => nearest_of_256([red, green, blue]),
            Self::True => u32::from_be_bytes([0, red, green, blue]),
        };
        let (ink, paper) = (number(cell.ink), number(cell.paper));
        let character = if cell.character == '▀' && ink == paper { ' ' } else { cell.character };
        Shown { character, ink, paper, bold: cell.bold }
    }

    fn code(self, layer: u8, color: u32) -> Option<String> {
        let [_, red, green, blue] = color.to_be_bytes();
        match self {
            Self::None => None,
            Self::Indexed => Some(format!("{layer};5;{color}")),
            Self::True => Some(format!("{layer};2;{red};{green};{blue}")),
        }
    }
}

/// The nearest of the 6 x 6 x 6 cube and the 24 greys. The first 16 are the user's own, and could be anything.
fn nearest_of_256(color: [u8; 3]) -> u32 {
    const LEVELS: [u32; 6] = [0, 95, 135, 175, 215, 255];
    let color = color.map(u32::from);
    let steps = color.map(|channel| (0..6).min_by_key(|&step| LEVELS[step].abs_diff(channel)).unwrap_or(0));
    let grey = ((color.iter().sum::<u32>() / 3).saturating_sub(3) / 10).min(23);
    let error = |shown: [u32; 3]| (0..3).map(|channel| shown[channel].abs_diff(color[channel]).pow(2)).sum::<u32>();
    if error([8 + 10 * grey; 3]) < error(steps.map(|step| LEVELS[step])) {
        232 + grey
    } else {
        (16 + 36 * steps[0] + 6 * steps[1] + steps[2]) as u32
    }
}
