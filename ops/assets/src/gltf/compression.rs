//! Decodes Draco and meshopt into plain buffers, so that the rest reads them like any other.

use draco_core::{DecoderBuffer, MeshDecoder};
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::validation::Checked;
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde_json::Value;

use super::document::{Document, TOO_LONG, index, item, slice};
use crate::Reading;

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
/// Neither format stores a byte in less than this share of one.
const MOST_GROWTH: usize = 4096;

pub(super) fn decode(document: &mut Document) -> Reading<()> {
    for at in 0..document.root.buffer_views.len() {
        let extensions = document.root.buffer_views[at].extensions.as_ref();
        let Some(given) =
            extensions.and_then(|it| MESHOPT.iter().find_map(|name| it.others.get(*name)))
        else {
            continue;
        };
        let bytes =
            meshopt(document, given).map_err(|reason| format!("buffer view {at}: {reason}"))?;
        let stride = document.root.buffer_views[at].byte_stride;
        document.root.buffer_views[at] =
            gltf::json::buffer::View { byte_stride: stride, ..document.add_buffer(bytes) };
    }
    let primitives = document.root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let packed = primitives
        .filter_map(|it| Some((it.clone(), it.extensions.as_ref()?.others.get(DRACO)?.clone())));
    for (primitive, given) in Vec::from_iter(packed) {
        let view = item(
            &document.root.buffer_views,
            index(&given["bufferView"]).unwrap_or(usize::MAX),
            "buffer view",
        )?;
        let (bytes, mut mesh) = (document.view(view)?, draco_core::Mesh::new());
        let decoded = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes), &mut mesh);
        decoded.map_err(|error| format!("its Draco data is corrupt: {error}"))?;
        document.spend(3 * mesh.num_faces())?;
        if let Some(indices) = primitive.indices {
            let corners = mesh.faces().iter().flatten().flat_map(|point| point.0.to_le_bytes());
            replace(
                document,
                indices.value(),
                ComponentType::U32,
                3 * mesh.num_faces(),
                corners.collect(),
            )?;
        }
        for (semantic, accessor) in &primitive.attributes {
            let Some(id) = index(&given["attributes"][semantic.to_string()]) else { continue };
            let attribute = mesh
                .attribute_by_unique_id(id as u32)
                .ok_or("its Draco data lacks an attribute")?;
            let values = attribute.read_f32s(mesh.num_points(), attribute.num_components().into());
            let stated = item(&document.root.accessors, accessor.value(), "accessor")?;
            let full = match stated.component_type {
                Checked::Valid(kind) if stated.normalized => {
                    super::accessor::scalar(kind.0).full() as f32
                }
                _ => 1.0,
            };
            let bytes = values.into_iter().flat_map(|value| (value / full).to_le_bytes());
            replace(
                document,
                accessor.value(),
                ComponentType::F32,
                mesh.num_points(),
                bytes.collect(),
            )?;
        }
    }
    Ok(())
}

fn replace(
    document: &mut Document,
    accessor: usize,
    kind: ComponentType,
    count: usize,
    bytes: Vec<u8>,
) -> Reading<()> {
    item(&document.root.accessors, accessor, "accessor")?;
    let view = document.add_buffer(bytes);
    let view = gltf::json::Index::push(&mut document.root.buffer_views, view);
    let accessor = &mut document.root.accessors[accessor];
    (accessor.buffer_view, accessor.byte_offset, accessor.count) = (Some(view), None, count.into());
    (accessor.component_type, accessor.normalized) =
        (Checked::Valid(GenericComponentType(kind)), false);
    Ok(())
}

fn meshopt(document: &Document, given: &Value) -> Reading<Vec<u8>> {
    let number = |key: &str| index(&given[key]).unwrap_or_default();
    let (count, stride) = (number("count"), number("byteStride"));
    let source = slice(
        document.buffer(number("buffer"))?,
        number("byteOffset") as u64,
        number("byteLength") as u64,
    )
    .ok_or(TOO_LONG)?;
    if count.saturating_mul(stride) / MOST_GROWTH > source.len() {
        return Err(TOO_LONG.into());
    }
    let corrupt = |_| "its meshopt data is corrupt";
    let mut indices = Vec::<u32>::new();
    match (given["mode"].as_str(), stride) {
        (Some("ATTRIBUTES"), 4..=256) if stride % 4 == 0 => {
            let mut bytes = vec![0; count * stride];
            vertexcodec::decode_vertex_buffer(&mut bytes, count, stride, source)
                .map_err(|_| corrupt(()))?;
            return unfiltered(bytes, given["filter"].as_str().unwrap_or("NONE"), stride);
        }
        (Some("TRIANGLES"), 2 | 4) if count % 3 == 0 => {
            indices.resize(count, 0);
            indexcodec::decode_index_buffer(&mut indices, source).map_err(|_| corrupt(()))?;
        }
        (Some("INDICES"), 2 | 4) => {
            indices.resize(count, 0);
            indexcodec::decode_index_sequence(&mut indices, source).map_err(|_| corrupt(()))?;
        }
        _ => return Err("its meshopt mode is unknown".into()),
    }
    Ok(indices.into_iter().flat_map(|it| it.to_le_bytes().into_iter().take(stride)).collect())
}

fn unfiltered(mut bytes: Vec<u8>, filter: &str, stride: usize) -> Reading<Vec<u8>> {
    macro_rules! through {
        ($filter:ident, $word:ty) => {{
            let mut words =
                Vec::from_iter(bytes.as_chunks().0.iter().copied().map(<$word>::from_le_bytes));
            vertexfilter::$filter(&mut words);
            bytes = words.into_iter().flat_map(<$word>::to_le_bytes).collect();
        }};
    }
    match (filter, stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => through!(decode_filter_oct8, i8),
        ("OCTAHEDRAL", 8) => through!(decode_filter_oct16, i16),
        ("QUATERNION", 8) => through!(decode_filter_quat, i16),
        ("EXPONENTIAL", _) => through!(decode_filter_exp, u32),
        ("COLOR", 4) => through!(decode_filter_color8, u8),
        ("COLOR", 8) => through!(decode_filter_color16, u16),
        _ => return Err("its meshopt filter is unknown".into()),
    }
    Ok(bytes)
}
