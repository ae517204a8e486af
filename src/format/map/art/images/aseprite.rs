//! The first frame of an Aseprite file, which LDtk takes as an image. It is layers of sprites too, and is painted so.
//!
//! Only the crate's parser is used: its own painter shows hidden groups, and panics on a damaged cel.

use std::io::Read;

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunk::{Chunk, parse_chunk};
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerFlags};
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::header::{Header, parse_header};
use aseprite_loader::binary::palette::create_palette;
use aseprite_loader::binary::raw_frame::RawFrame;
use flate2::read::ZlibDecoder;
use glam::{DVec2, dvec2, uvec2};

use crate::engine::{Color, Cut, Image};
use crate::format::map::art::blend::Blend;
use crate::format::map::art::colors::fading;
use crate::format::map::art::drawing::{Drawing, DrawnLayer, Frame, Sprite, upright};
use crate::format::png::{Admit, damaged, from_samples};

/// The flag of a layer that is only there to be traced. The crate's own constant has other bits too.
const REFERENCE: u16 = 0x40;
const MOST_CELS: usize = 1_000;
const FRAME_HEADER_BYTES: usize = 16;
const LAYER_AND_CEL_CHUNKS: [u16; 2] = [0x2004, 0x2005];
const PALETTE_CHUNKS: [u16; 3] = [0x0004, 0x0011, 0x2019];

pub fn decode(bytes: &[u8], admit: Admit) -> Result<Image, String> {
    let (frames, header) = parse_header(bytes).map_err(|_| damaged("its header can't be read"))?;
    let size = uvec2(header.width.into(), header.height.into());
    admit(size)?;
    let frame = first_frame(frames, &header).ok_or_else(|| damaged("its first frame can't be read"))?;
    let (shown, palette) = (shown_layers(&frame.chunks), palette(&header, &frame));
    let mut cels = Vec::from_iter(frame.cels());
    if cels.len() > MOST_CELS {
        return Err("it has too many layers; the limit is 1,000".into());
    }
    cels.sort_by_key(|cel| (i32::from(cel.layer_index) + i32::from(cel.z_index), cel.z_index));
    let mut layers = Vec::new();
    for cel in cels {
        let Some(Some(layer)) = shown.get(usize::from(cel.layer_index)) else { continue };
        let cut = Cut::whole(pixels(cel, &header, &palette, admit)?.into());
        let placement = upright(dvec2(cel.x.into(), cel.y.into()), cut.size);
        let tint = fading(Some(f64::from(layer.opacity) * f64::from(cel.opacity) / (255.0 * 255.0)));
        let sprites = vec![Sprite { frames: Frame::still(cut, placement, tint), at: DVec2::ZERO, object: None }];
        layers.push(DrawnLayer { sprites, blend: blend(layer.blend_mode), ..DrawnLayer::default() });
    }
    Drawing { size: size.as_dvec2(), layers, ..Drawing::default() }.paint().map_err(|problem| problem.cause)
}

/// Only the chunks that are needed: the crate refuses a large palette, and can panic on user data.
fn first_frame<'a>(frames: &'a [u8], header: &Header) -> Option<RawFrame<'a>> {
    // A frame or a chunk starts with its own length.
    let split = |bytes: &'a [u8]| bytes.split_at_checked(u32::from_le_bytes(*bytes.first_chunk()?) as usize);
    let (mut rest, mut chunks) = (split(frames)?.0.get(FRAME_HEADER_BYTES..)?, Vec::new());
    while !rest.is_empty() {
        let (chunk, later) = split(rest)?;
        let sort = u16::from_le_bytes(*chunk.get(4..)?.first_chunk()?);
        let is_indexed = header.color_depth == ColorDepth::Indexed;
        if LAYER_AND_CEL_CHUNKS.contains(&sort) || is_indexed && PALETTE_CHUNKS.contains(&sort) {
            chunks.push(parse_chunk(chunk).ok()?.1);
        }
        rest = later;
    }
    Some(RawFrame { duration: 0, chunks })
}

/// Each layer in turn, unless it or a group round it is hidden.
fn shown_layers<'a>(chunks: &'a [Chunk]) -> Vec<Option<&'a LayerChunk<'a>>> {
    let layers = chunks.iter().filter_map(|chunk| if let Chunk::Layer(layer) = chunk { Some(layer) } else { None });
    let mut hidden_at = None;
    let if_shown = |layer: &'a LayerChunk| {
        let is_hidden = !layer.flags.contains(LayerFlags::VISIBLE) || layer.flags.bits() & REFERENCE != 0;
        hidden_at = hidden_at.filter(|&depth| depth < layer.child_level).or(is_hidden.then_some(layer.child_level));
        hidden_at.is_none().then_some(layer)
    };
    layers.map(if_shown).collect()
}

fn palette(header: &Header, frame: &RawFrame) -> [Color; 256] {
    let palette = create_palette(header, std::slice::from_ref(frame)).unwrap_or_default();
    palette.colors.map(|color| Color([color.red, color.green, color.blue, color.alpha]))
}

fn pixels(cel: &CelChunk, header: &Header, palette: &[Color; 256], admit: Admit) -> Result<Image, String> {
    let CelContent::Image(image) = &cel.content else {
        return Err("it has a tilemap layer; convert that to a plain layer, or export a PNG".into());
    };
    let size = uvec2(image.width.into(), image.height.into());
    admit(size)?;
    let channels = header.color_depth.pixel_size().ok_or_else(|| damaged("its colour depth is unknown"))?;
    let mut samples = vec![0; size.element_product() as usize * channels];
    let mut reader: Box<dyn Read> =
        if image.compressed { Box::new(ZlibDecoder::new(image.data)) } else { Box::new(image.data) };
    reader.read_exact(&mut samples).map_err(damaged)?;
    Ok(match channels {
        1 => Image { size, pixels: samples.iter().map(|&index| palette[usize::from(index)]).collect() },
        _ => from_samples(size, &samples, channels),
    })
}

fn blend(mode: BlendMode) -> Blend {
    match mode {
        BlendMode::Addition => Blend::Add,
        BlendMode::Multiply => Blend::Multiply,
        BlendMode::Screen => Blend::Screen,
        BlendMode::Overlay => Blend::Overlay,
        BlendMode::Darken => Blend::Darken,
        BlendMode::Lighten => Blend::Lighten,
        BlendMode::ColorDodge => Blend::ColorDodge,
        BlendMode::ColorBurn => Blend::ColorBurn,
        BlendMode::HardLight => Blend::HardLight,
        BlendMode::SoftLight => Blend::SoftLight,
        BlendMode::Difference => Blend::Difference,
        BlendMode::Exclusion => Blend::Exclusion,
        _ => Blend::Normal,
    }
}
