//! The first frame of an Aseprite file, which LDtk takes as an image.
//!
//! Only the crate's parser is used: its own painter shows hidden groups, and panics on a damaged cel.

use std::io::Read;

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunk::{Chunk, parse_chunk};
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerFlags, LayerType};
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::header::{Header, parse_header};
use aseprite_loader::binary::palette::create_palette;
use aseprite_loader::binary::raw_frame::RawFrame;
use flate2::read::ZlibDecoder;
use glam::{IVec2, UVec2, ivec2, uvec2};

use super::blend::Blend;
use super::colors::{CLEAR, from_shares, to_shares};
use crate::engine::{Color, Image};
use crate::format::png::{Admit, damaged, from_samples};

/// The flag of a layer that is only there to be traced. The crate's own constant has other bits too.
const REFERENCE: u16 = 0x40;
/// Flags of the header. The first is set if layers have an opacity, and the second if groups have one too, with a blend mode.
const LAYERS_HAVE_OPACITY: u32 = 1;
const GROUPS_ARE_COMPOSED: u32 = 2;
const MOST_CELS: usize = 1_000;
const DEEPEST_GROUP: u16 = 32;
const FRAME_HEADER_BYTES: usize = 16;
const LAYER_AND_CEL_CHUNKS: [u16; 2] = [0x2004, 0x2005];
const PALETTE_CHUNKS: [u16; 3] = [0x0004, 0x0011, 0x2019];

pub fn decode(bytes: &[u8], admit: Admit) -> Result<Image, String> {
    let (frames, header) = parse_header(bytes).map_err(|_| damaged("its header can't be read"))?;
    let size = uvec2(header.width.into(), header.height.into());
    admit(size)?;
    let frame = first_frame(frames, &header).ok_or_else(|| damaged("its first frame can't be read"))?;
    if frame.cels().count() > MOST_CELS {
        return Err("it has too many layers; the limit is 1,000".into());
    }
    let mut layers = Vec::new();
    for chunk in &frame.chunks {
        if let Chunk::Layer(chunk) = chunk {
            layers.push(Layer { chunk, cel: None });
        }
    }
    if layers.iter().any(|layer| layer.chunk.child_level > DEEPEST_GROUP) {
        return Err(format!("its groups are nested too deeply; the limit is {DEEPEST_GROUP}"));
    }
    for cel in frame.cels() {
        if let Some(layer) = layers.get_mut(usize::from(cel.layer_index)) {
            layer.cel = Some(cel);
        }
    }
    Painter { header: &header, size, palette: palette(&header, &frame), admit }.paint(&layers)
}

/// A layer or a group, with its pixels in the first frame.
struct Layer<'a> {
    chunk: &'a LayerChunk<'a>,
    cel: Option<&'a CelChunk<'a>>,
}

/// A layer, or a group that is painted by itself first and then laid on as one.
struct Item<'a> {
    /// Its place from back to front.
    order: i64,
    z_index: i16,
    layer: &'a Layer<'a>,
    /// The layers inside a group.
    contents: &'a [Layer<'a>],
}

struct Painter<'a> {
    header: &'a Header,
    size: UVec2,
    palette: [Color; 256],
    admit: Admit<'a>,
}

impl Painter<'_> {
    /// `layers` are in the file's order, in which a group is followed by its contents.
    fn paint(&mut self, layers: &[Layer]) -> Result<Image, String> {
        let mut canvas = Image { size: self.size, pixels: vec![CLEAR; self.size.element_product() as usize] };
        for Item { layer, contents, .. } in self.items(layers) {
            let has_opacity = self.header.flags & LAYERS_HAVE_OPACITY != 0;
            let opacity = if has_opacity { share(layer.chunk.opacity) } else { 1.0 };
            let blend = blend(layer.chunk.blend_mode);
            if !contents.is_empty() {
                (self.admit)(self.size)?;
                lay(&self.paint(contents)?, IVec2::ZERO, opacity, blend, &mut canvas);
            } else if let Some(cel) = layer.cel {
                let corner = ivec2(cel.x.into(), cel.y.into());
                if layer.chunk.flags.contains(LayerFlags::BACKGROUND) {
                    lay(&self.pixels(cel, None)?, corner, 1.0, Blend::Normal, &mut canvas);
                } else {
                    let image = self.pixels(cel, Some(self.header.transparent_index))?;
                    lay(&image, corner, opacity * share(cel.opacity), blend, &mut canvas);
                }
            }
        }
        Ok(canvas)
    }

    /// What is visible of `layers`, from back to front.
    fn items<'a>(&self, layers: &'a [Layer<'a>]) -> Vec<Item<'a>> {
        let mut items = Vec::new();
        let mut index = 0;
        // Hidden layers count here, since a cel's z-index moves it past so many layers.
        let mut order = 0;
        while let Some(layer) = layers.get(index) {
            index += 1;
            order += 1;
            let is_group = layer.chunk.layer_type == LayerType::Group;
            let is_inside = |other: &&Layer| is_group && other.chunk.child_level > layer.chunk.child_level;
            let contents = &layers[index..][..layers[index..].iter().take_while(is_inside).count()];
            let is_visible =
                layer.chunk.flags.contains(LayerFlags::VISIBLE) && layer.chunk.flags.bits() & REFERENCE == 0;
            let is_composed = self.header.flags & GROUPS_ARE_COMPOSED != 0;
            if is_visible && (is_composed || !is_group) {
                let z_index = layer.cel.map_or(0, |cel| cel.z_index);
                items.push(Item { order: order + i64::from(z_index), z_index, layer, contents });
            }
            if is_composed {
                index += contents.len();
            } else if !is_visible {
                index += contents.len();
                order += contents.len() as i64;
            }
        }
        items.sort_by_key(|item| (item.order, item.z_index));
        items
    }

    /// In an indexed image, the index `transparent` stands for no colour.
    fn pixels(&mut self, cel: &CelChunk, transparent: Option<u8>) -> Result<Image, String> {
        let CelContent::Image(image) = &cel.content else {
            return Err("it has a tilemap layer; convert that to a plain layer, or export a PNG".into());
        };
        let size = uvec2(image.width.into(), image.height.into());
        (self.admit)(size)?;
        let channels = self.header.color_depth.pixel_size().ok_or_else(|| damaged("its colour depth is unknown"))?;
        let mut samples = vec![0; size.element_product() as usize * channels];
        let mut reader: Box<dyn Read> =
            if image.compressed { Box::new(ZlibDecoder::new(image.data)) } else { Box::new(image.data) };
        reader.read_exact(&mut samples).map_err(damaged)?;
        let color = |&index: &u8| if Some(index) == transparent { CLEAR } else { self.palette[usize::from(index)] };
        Ok(match channels {
            1 => Image { size, pixels: samples.iter().map(color).collect() },
            _ => from_samples(size, &samples, channels),
        })
    }
}

fn share(opacity: u8) -> f32 {
    f32::from(opacity) / 255.0
}

/// Lays `image` over `canvas`, with its top left at `corner`.
fn lay(image: &Image, corner: IVec2, opacity: f32, blend: Blend, canvas: &mut Image) {
    let min = corner.max(IVec2::ZERO);
    let max = (corner + image.size.as_ivec2()).min(canvas.size.as_ivec2());
    for y in min.y..max.y {
        for x in min.x..max.x {
            let color = image.get((ivec2(x, y) - corner).as_uvec2());
            let pixel = &mut canvas.pixels[y as usize * canvas.size.x as usize + x as usize];
            if color.is_opaque() && opacity == 1.0 && blend == Blend::Normal {
                *pixel = color;
            } else if f32::from(color.0[3]) * opacity >= 0.5 {
                let front = to_shares(color);
                *pixel = from_shares(blend.lay(front.with_w(front.w * opacity), to_shares(*pixel)));
            }
        }
    }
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

/// Every colour as it was saved, that of the transparent index too: a Background layer shows it.
fn palette(header: &Header, frame: &RawFrame) -> [Color; 256] {
    let with_transparent = |transparent_index| {
        create_palette(&Header { transparent_index, ..*header }, std::slice::from_ref(frame)).unwrap_or_default().colors
    };
    // The crate always clears one entry, so that one is taken from a second reading.
    let mut colors = with_transparent(0);
    colors[0] = with_transparent(1)[0];
    // The oldest sort of palette has channels from 0 to 63.
    let has_six_bits = !frame.chunks.iter().any(|chunk| matches!(chunk, Chunk::Palette(_) | Chunk::Palette0004(_)));
    let widen = |channel: u8| if has_six_bits { channel << 2 | channel >> 4 } else { channel };
    colors.map(|color| Color([widen(color.red), widen(color.green), widen(color.blue), color.alpha]))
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
        BlendMode::Subtract => Blend::Subtract,
        BlendMode::Divide => Blend::Divide,
        _ => Blend::Normal,
    }
}
