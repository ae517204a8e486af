//! Mistakes in the files of Tiled and LDtk, and in their images.
