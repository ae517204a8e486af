//! The colours of text that do not come from a level's palette.

use crate::engine::Color;

/// For help and other text of less importance.
pub const DIM: Color = Color::hex(0xa4acc4);
/// For success, such as a level that can be won.
pub const GOOD: Color = Color::hex(0x6cf08c);
/// For errors.
pub const BAD: Color = Color::hex(0xff6b6b);
/// For warnings and results that are uncertain.
pub const WARNING: Color = Color::hex(0xffd54a);
