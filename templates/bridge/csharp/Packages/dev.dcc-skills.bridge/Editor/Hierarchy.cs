using System.Collections.Generic;
using System.Linq;
using DccSkills.Internal;
using UnityEngine;

namespace DccSkills
{
    /// <summary>Walks and counts objects, inactive ones too.</summary>
    public static class Hierarchy
    {
        const string Method =
            "Top-level objects, with a skeleton and its skins as one, and the distinct vertex "
            + "positions of each mesh, summed over its placements.";

        public static List<Transform> Children(Transform parent)
        {
            return Enumerable.Range(0, parent.childCount).Select(parent.GetChild).ToList();
        }

        /// <summary>These objects and all that is under them, each parent before its children.</summary>
        public static List<Transform> Walk(IEnumerable<Transform> tops)
        {
            var all = tops.ToList();
            for (var index = 0; index < all.Count; index++)
                all.AddRange(Children(all[index]));
            return all;
        }

        /// <summary>Unity has no type for a bone: it is an object that a skin follows.</summary>
        public static HashSet<Transform> Bones(IEnumerable<Transform> objects)
        {
            return new HashSet<Transform>(objects.SelectMany(BonesOf));
        }

        /// <summary>Count these as the top-level objects, with all that is under them.</summary>
        public static SceneStats Stats(IEnumerable<Transform> topLevel)
        {
            var tops = new HashSet<Transform>(topLevel);
            var all = Walk(tops);
            var bones = Bones(all);
            var tally = new Tally();
            foreach (var each in all)
                tally.Place(each);

            // An exporter puts a skin beside its skeleton, where its author had it underneath.
            var skins = tops.Count(top => !bones.Contains(top) && BonesOf(top).Any(bone => !bone.IsChildOf(top)));
            var bareSkeleton = tops.Overlaps(bones) ? 1 : 0;
            var stats = new SceneStats
            {
                ObjectCount = tops.Count(top => !bones.Contains(top)) - skins + bareSkeleton,
                VertexCount = tally.Vertices,
                HasMesh = tally.Triangles > 0,
                Extra =
                {
                    ["counted_by"] = $"Unity {Application.unityVersion}",
                    ["method"] = Method,
                    ["raw_vertex_count"] = tally.RawVertices,
                    ["triangle_count"] = tally.Triangles,
                    ["total_object_count"] = all.LongCount(each => !bones.Contains(each)) + bareSkeleton,
                },
            };
            if (tally.Vertices > 0)
                stats.Extra["bounding_box"] = tally.BoundingBox();
            return stats;
        }

        static IEnumerable<Transform> BonesOf(Transform owner)
        {
            return owner.TryGetComponent(out SkinnedMeshRenderer skin)
                ? skin.bones.Where(bone => bone != null)
                : Enumerable.Empty<Transform>();
        }
    }
}
