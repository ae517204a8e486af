//! The colours of text that belong to no level's palette.

use crate::engine::Color;

pub const DIM: Color = Color::hex(0xa4acc4);
pub const GOOD: Color = Color::hex(0x6cf08c);
pub const BAD: Color = Color::hex(0xff6b6b);
pub const WARNING: Color = Color::hex(0xffd54a);
