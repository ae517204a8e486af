//! The other files that a Tiled map names.

use std::{collections::BTreeMap, path::PathBuf, rc::Rc, sync::Arc};

use super::classes::Classes;
use super::object::Draft;
use super::tileset::{Tileset, Tilesets};
use crate::format::Files;
use crate::format::map::editors::node::{Document, DocumentNode};
use crate::format::map::limits::Quota;
use crate::format::map::model::TilesetId;
use crate::rules::Problem;

/// A map's tilesets and templates. Each file is read once.
pub struct Library<'a> {
    pub tilesets: Tilesets,
    pub classes: Arc<Classes>,
    pub quota: Quota,
    pub files: &'a mut Files,
    tileset_files: BTreeMap<PathBuf, Rc<Tileset>>,
    templates: BTreeMap<String, Rc<Draft>>,
}

impl<'a> Library<'a> {
    pub fn new(map: &DocumentNode, classes: Arc<Classes>, files: &'a mut Files, quota: Quota) -> Result<Self, Problem> {
        let (tileset_files, templates) = Default::default();
        let mut library = Self { tilesets: Tilesets::default(), classes, quota, files, tileset_files, templates };
        library.tilesets = library.tilesets_of(map.list("tilesets", &["tileset"])?)?;
        Ok(library)
    }

    /// The template that an object names, or a blank one.
    pub fn template(&mut self, object: &DocumentNode) -> Result<Rc<Draft>, Problem> {
        let Some(link) = &object.get("template")? else { return Ok(Rc::default()) };
        let name = link.content()?;
        if let Some(known) = self.templates.get(&*name) {
            return Ok(known.clone());
        }
        let source = link.linked("template", self.files, &mut self.quota)?;
        let document = Document::parse(&source)?;
        let root = document.root();
        // A template numbers its tile by its own tileset, not by the map's.
        let tilesets = self.tilesets_of(root.get("tileset")?.into_iter())?;
        let draft = Rc::new(Draft::default().overridden_by(&root.require("object")?, &tilesets, &self.classes)?);
        self.templates.insert(name.into(), draft.clone());
        Ok(draft)
    }

    fn tilesets_of<'n>(&mut self, nodes: impl Iterator<Item = DocumentNode<'n>>) -> Result<Tilesets, Problem> {
        let numbered = nodes.map(|node| Ok((node.whole("firstgid", 0)?, self.tileset(&node)?)));
        numbered.collect::<Result<_, Problem>>().map(Tilesets::new)
    }

    fn tileset(&mut self, node: &DocumentNode) -> Result<Rc<Tileset>, Problem> {
        let Some(link) = node.get("source")? else { return self.read_tileset(node, node.text("name")?, None) };
        let name = link.content()?;
        // Tiled's own tileset for automapping is inside the editor.
        if name.starts_with(":/") || name.starts_with("qrc:") {
            return Ok(Rc::default());
        }
        let path = self.files.canonical_path(&self.files.resolve_reference(&node.source().path, &name));
        if let Some(known) = self.tileset_files.get(&path) {
            return Ok(known.clone());
        }
        let source = link.linked("tileset", self.files, &mut self.quota)?;
        let tileset = self.read_tileset(&Document::parse(&source)?.root(), source.stem(), Some(path.clone()))?;
        self.tileset_files.insert(path, tileset.clone());
        Ok(tileset)
    }

    /// `own_file` is where it really is, unless it is embedded in a map.
    fn read_tileset(
        &self,
        node: &DocumentNode,
        name: String,
        own_file: Option<PathBuf>,
    ) -> Result<Rc<Tileset>, Problem> {
        let mut tileset = Tileset::read(node, &self.classes)?;
        let image =
            tileset.look.image.as_ref().map(|image| self.files.resolve_reference(&image.from.path, &image.name));
        let file = image.map(|image| self.files.canonical_path(&image)).or(own_file);
        tileset.id = Arc::new(TilesetId { name, file });
        Ok(Rc::new(tileset))
    }
}
