//! Encodes the difference between two screenfuls of cells as text and escape sequences, in few bytes.

use std::fmt::Write;

use super::cells::{CellGrid, HALF_BLOCK, TerminalCell, WIDE_CHARACTER_TAIL};
use crate::engine::Color;

/// A terminal that knows these two marks shows everything between them at once, so that a frame never tears.
const BEGIN_FRAME: &str = "\x1b[?2026h";
const END_FRAME: &str = "\x1b[?2026l";
const RESET_STYLE: &str = "\x1b[0m";
/// The numbers that begin a style code for the foreground and the background colour.
const FOREGROUND: u8 = 38;
const BACKGROUND: u8 = 48;

/// Which colours a terminal can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColorSupport {
    None,
    Palette256,
    TrueColor,
}

/// A cell with its colours as the terminal's own numbers, so that colours which it can't tell apart are equal.
#[derive(Clone, Copy, PartialEq)]
struct QuantizedCell {
    character: char,
    foreground: u32,
    background: u32,
    bold: bool,
}

/// The style that the terminal is writing in. A colour is `None` until it has been set in this frame.
#[derive(Default)]
struct CurrentStyle {
    foreground: Option<u32>,
    background: Option<u32>,
    bold: bool,
}

/// Returns the text that changes a terminal's screen from `before` to `after`. It is empty if they look the same.
///
/// If `before` is `None` or has another size, every cell is written.
pub fn encode_changes(before: Option<&CellGrid>, after: &CellGrid, colors: ColorSupport) -> String {
    let before = before.filter(|before| before.size == after.size);
    let width = after.size.x as usize;
    let mut out = String::new();
    let mut style = CurrentStyle::default();
    // The index of the cell that the terminal's cursor is in, if that is known.
    let mut cursor = None;
    for (index, cell) in after.cells.iter().enumerate() {
        let cell = colors.quantize_cell(cell);
        let is_unchanged = before.is_some_and(|before| colors.quantize_cell(&before.cells[index]) == cell);
        if is_unchanged || cell.character == WIDE_CHARACTER_TAIL {
            continue;
        }
        // Wrapping is off, so the cursor never moves to the next row by itself.
        if cursor != Some(index) || index % width == 0 {
            // This moves the cursor to a row and a column, which are counted from 1.
            _ = write!(out, "\x1b[{};{}H", index / width + 1, index % width + 1);
        }
        style.switch_to(&cell, colors, &mut out);
        out.push(cell.character);
        // Terminals disagree about the width of other characters.
        let is_one_cell_wide = cell.character.is_ascii() || cell.character == HALF_BLOCK;
        cursor = is_one_cell_wide.then_some(index + 1);
    }
    if out.is_empty() { out } else { format!("{BEGIN_FRAME}{out}{RESET_STYLE}{END_FRAME}") }
}

impl CurrentStyle {
    /// Appends to `out` the escape sequence that changes this style to that of `cell`, if they differ.
    fn switch_to(&mut self, cell: &QuantizedCell, colors: ColorSupport, out: &mut String) {
        let mut codes = Vec::new();
        if self.bold != cell.bold {
            self.bold = cell.bold;
            // ANSI's code 1 turns bold on, and 22 turns it off.
            codes.push(if cell.bold { "1" } else { "22" }.to_owned());
        }
        // A space shows no foreground.
        if cell.character != ' ' && self.foreground != Some(cell.foreground) {
            self.foreground = Some(cell.foreground);
            colors.push_color_code(FOREGROUND, cell.foreground, &mut codes);
        }
        if self.background != Some(cell.background) {
            self.background = Some(cell.background);
            colors.push_color_code(BACKGROUND, cell.background, &mut codes);
        }
        if !codes.is_empty() {
            _ = write!(out, "\x1b[{}m", codes.join(";"));
        }
    }
}

impl ColorSupport {
    /// Converts the colours of `cell` to the nearest that this terminal can show, as its own numbers for them.
    ///
    /// A `▀` shows one colour above another. If its two colours become the same, it is replaced by a plain space.
    fn quantize_cell(self, cell: &TerminalCell) -> QuantizedCell {
        let foreground = self.color_number(cell.foreground);
        let background = self.color_number(cell.background);
        let is_one_color = cell.character == HALF_BLOCK && foreground == background;
        let character = if is_one_color { ' ' } else { cell.character };
        QuantizedCell { character, foreground, background, bold: cell.bold }
    }

    /// Returns the terminal's number for `color`: an index into its palette, `0xRRGGBB`, or 0 if it has no colours.
    fn color_number(self, color: Color) -> u32 {
        let [red, green, blue, _] = color.0;
        match self {
            Self::None => 0,
            Self::Palette256 => nearest_palette_index([red, green, blue]),
            Self::TrueColor => u32::from_be_bytes([0, red, green, blue]),
        }
    }

    /// Adds to `codes` the part of an ANSI style sequence (`ESC [ ... m`) that sets one colour, such as `38;5;196`.
    /// Adds nothing if the terminal has no colours.
    ///
    /// `foreground_or_background` is the ANSI number for which colour to set: 38 for the text's, or 48 for the
    /// background's. `terminal_color` comes from `color_number`. It is an index into the palette on a 256-colour
    /// terminal, and `0xRRGGBB` on a true-colour one.
    fn push_color_code(self, foreground_or_background: u8, terminal_color: u32, codes: &mut Vec<String>) {
        match self {
            Self::None => {}
            // In ANSI's syntax, 5 means that a palette index follows, and 2 that red, green and blue follow.
            Self::Palette256 => codes.push(format!("{foreground_or_background};5;{terminal_color}")),
            Self::TrueColor => {
                let [_, red, green, blue] = terminal_color.to_be_bytes();
                codes.push(format!("{foreground_or_background};2;{red};{green};{blue}"));
            }
        }
    }
}

/// Returns the index of the colour nearest to `rgb` in a terminal's palette of 256.
///
/// The palette has a 6 x 6 x 6 cube of colours and 24 greys. Its first 16 are never chosen, because users change them.
fn nearest_palette_index(rgb: [u8; 3]) -> u32 {
    const CUBE_LEVELS: [u32; 6] = [0, 95, 135, 175, 215, 255];
    const FIRST_CUBE_INDEX: u32 = 16;
    const FIRST_GREY_INDEX: u32 = 232;
    let rgb = rgb.map(u32::from);
    let squared_distance =
        |other: [u32; 3]| -> u32 { (0..3).map(|channel| other[channel].abs_diff(rgb[channel]).pow(2)).sum() };

    let nearest_step = |value: u32| (0..6).min_by_key(|&step| CUBE_LEVELS[step].abs_diff(value)).unwrap_or(0);
    let cube_steps = rgb.map(nearest_step);
    let cube_color = cube_steps.map(|step| CUBE_LEVELS[step]);

    // The greys have the levels 8, 18, 28 and so on up to 238.
    let mean = rgb.iter().sum::<u32>() / 3;
    let grey_step = (mean.saturating_sub(3) / 10).min(23);
    let grey_color = [8 + 10 * grey_step; 3];

    if squared_distance(grey_color) < squared_distance(cube_color) {
        FIRST_GREY_INDEX + grey_step
    } else {
        let [red, green, blue] = cube_steps;
        FIRST_CUBE_INDEX + (36 * red + 6 * green + blue) as u32
    }
}
