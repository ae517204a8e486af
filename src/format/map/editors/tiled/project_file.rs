//! Finds the `.tiled-project` file that a map belongs to, and reads the defaults of its custom classes.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::classes::{ClassDefaults, ClassUsage};
use super::properties::read_property_list;
use super::{TiledError, TiledNote};
use crate::format::Files;
use crate::format::map::editors::document::Document;
use crate::format::map::editors::node::DocumentNode;
use crate::format::map::model::Property;
use crate::rules::Problem;

/// Members are limited because they are copied to everything that has the class.
const MAX_CLASS_MEMBERS: usize = 1_000;

/// What boxhop needs from a Tiled project file.
struct TiledProject {
    classes: ClassDefaults,
    /// Whether the project's list of folders includes the map.
    includes_map: bool,
}

/// Returns the class defaults of the Tiled project that the map at `map_path` belongs to, which may be none.
///
/// The result is cached for all the maps in the same folder.
pub fn classes_for_map(map_path: &Path, files: &mut Files) -> Arc<ClassDefaults> {
    let folder = map_path.with_file_name("");
    let Ok::<_, Infallible>(classes) =
        files.read_cached(&folder, "", |files| Ok(Arc::new(find_classes(map_path, files))));
    classes
}

/// Searches the folder of a Tiled map, and then each folder above it, for the map's project, and returns its classes.
///
/// A map doesn't name its project, so this takes the nearest one whose list of folders includes the map. A project in
/// the map's own folder counts even if its list doesn't. The search also ends at a project that can't be read, with a
/// note.
fn find_classes(map_path: &Path, files: &mut Files) -> ClassDefaults {
    let canonical_map = files.canonical_path(map_path);
    for levels_up in 0..canonical_map.components().count() {
        // `map` is a dummy file name. Only the folder matters, which is `levels_up` above the map's own.
        let file_in_folder = files.resolve_reference(map_path, &format!("{}map", "../".repeat(levels_up)));
        let mut fallback = None;
        let mut note = None;
        for path in project_files_beside(&file_in_folder, files) {
            match read_project(&path, &canonical_map, files) {
                Ok(project) if project.includes_map => return project.classes,
                Ok(project) if levels_up == 0 && fallback.is_none() => fallback = Some(project.classes),
                Ok(_) => {}
                Err(problem) => {
                    let file_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                    note = Some(TiledNote::ProjectUnreadable { file_name, cause: problem.cause }.into());
                }
            }
        }
        if fallback.is_some() || note.is_some() {
            let mut classes = fallback.unwrap_or_default();
            classes.note = note;
            return classes;
        }
    }
    ClassDefaults::default()
}

/// Returns the paths of the `.tiled-project` files in the same folder as `file`.
fn project_files_beside(file: &Path, files: &Files) -> Vec<PathBuf> {
    // macOS writes a `._NAME` file of metadata beside each file on some disks.
    let is_project = |name: &String| name.ends_with(".tiled-project") && !name.starts_with("._");
    files.sibling_names(file).into_iter().filter(is_project).map(|name| file.with_file_name(name)).collect()
}

/// Reads the classes in the Tiled project at `path`, and finds whether the project's folders include `canonical_map`.
fn read_project(path: &Path, canonical_map: &Path, files: &mut Files) -> Result<TiledProject, Problem> {
    let source = files.read_text(path)?;
    let document = Document::parse(&source)?;
    let root = document.root();
    let mut folders = Vec::new();
    for folder in root.json_list("folders")? {
        // The leading `.` keeps the path from being empty when the project is in the current folder.
        let folder_path = Path::new(".").join(files.resolve_reference(path, &folder.content()?));
        folders.push(files.canonical_path(&folder_path));
    }
    let includes_map = folders.is_empty() || folders.iter().any(|folder| canonical_map.starts_with(folder));

    // A member's type may be a class that is defined later, so a second pass fills in that class's defaults.
    let first_pass = read_classes(&root, &ClassDefaults::default())?;
    let mut classes = read_classes(&root, &first_pass)?;
    let object_types_path = files.resolve_reference(path, &root.text("objectTypesFile")?);
    if files.has_file(&object_types_path) {
        add_object_types(&object_types_path, &mut classes, files)?;
    }
    Ok(TiledProject { classes, includes_map })
}

/// Reads the custom classes that a Tiled project defines. `known` supplies the defaults for members that are themselves
/// of a class.
fn read_classes(project: &DocumentNode, known: &ClassDefaults) -> Result<ClassDefaults, Problem> {
    let mut classes = ClassDefaults::default();
    for class in project.json_list("propertyTypes")? {
        if class.text("type")? != "class" {
            continue;
        }
        let name = class.text("name")?;
        let members = read_members(&class, "members", known)?;
        // Before Tiled 1.9 there was no `useAs`, and a class could only be the type of a property.
        if !class.has("useAs")? {
            classes.add(&name, ClassUsage::Property, &members);
        }
        for usage in class.json_list("useAs")? {
            if let Some(usage) = ClassUsage::from_tiled_name(&usage.content()?) {
                classes.add(&name, usage, &members);
            }
        }
    }
    Ok(classes)
}

/// Adds the types in the object types file at `path` to `classes`, for both objects and tiles.
///
/// Before Tiled 1.9, those types were kept in this separate file, as XML or as a JSON list.
fn add_object_types(path: &Path, classes: &mut ClassDefaults, files: &mut Files) -> Result<(), Problem> {
    let source = files.read_text(path)?;
    let document;
    let object_types: Vec<DocumentNode> = if source.text.starts_with('[') {
        DocumentNode::from_json_span(&source, 0..source.text.len()).items()?.collect()
    } else {
        document = Document::parse(&source)?;
        document.root().children_tagged("objecttype").collect()
    };
    for object_type in object_types {
        let members = read_members(&object_type, "properties", classes)?;
        let name = object_type.text("name")?;
        classes.add(&name, ClassUsage::Object, &members);
        classes.add(&name, ClassUsage::Tile, &members);
    }
    Ok(())
}

/// Reads the members of a Tiled class, with their default values. In JSON, they are in the list called `json_field`.
///
/// `known` supplies the defaults for members that are themselves of a class.
fn read_members(class: &DocumentNode, json_field: &str, known: &ClassDefaults) -> Result<Vec<Property>, Problem> {
    let members = read_property_list(class.list(json_field, &["property"])?.take(MAX_CLASS_MEMBERS + 1), known)?;
    if members.len() > MAX_CLASS_MEMBERS {
        return Err(class.problem(TiledError::TooManyClassMembers));
    }
    Ok(members)
}
