//! Colours as shares from 0 to 1.

use glam::Vec4;

use crate::engine::Color;

pub const CLEAR: Color = Color([0; 4]);

/// The tint that only fades.
pub fn fading(opacity: Option<f64>) -> Vec4 {
    Vec4::ONE.with_w(opacity.unwrap_or(1.0).clamp(0.0, 1.0) as f32)
}

pub fn to_shares(color: Color) -> Vec4 {
    Vec4::from(color.0.map(f32::from)) / 255.0
}

pub fn from_shares(shares: Vec4) -> Color {
    Color((shares * 255.0 + 0.5).to_array().map(|channel| channel as u8))
}
