using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace DccSkills.Internal
{
    /// <summary>Totals over placed meshes.</summary>
    sealed class Tally
    {
        readonly Dictionary<Mesh, Shape> shapes = new Dictionary<Mesh, Shape>();
        Vector3 low = Vector3.positiveInfinity;
        Vector3 high = Vector3.negativeInfinity;

        public long Vertices { get; private set; }
        public long RawVertices { get; private set; }
        public long Triangles { get; private set; }

        public void Place(Transform owner)
        {
            if (owner.TryGetComponent(out SkinnedMeshRenderer skin) && skin.sharedMesh != null)
            {
                Widen(owner, Add(skin.sharedMesh).OnFaces(Posed(skin)));
            }
            else if (owner.TryGetComponent(out MeshFilter filter) && filter.sharedMesh != null)
            {
                Widen(owner, Add(filter.sharedMesh).Points);
            }
        }

        /// <summary>In metres, with Z up.</summary>
        public Table BoundingBox()
        {
            var one = Axes.FromUnity(low);
            var other = Axes.FromUnity(high);
            return new Table
            {
                ["min"] = one.Zip(other, (a, b) => Math.Round(Math.Min(a, b), 6) + 0.0).ToArray(),
                ["max"] = one.Zip(other, (a, b) => Math.Round(Math.Max(a, b), 6) + 0.0).ToArray(),
            };
        }

        Shape Add(Mesh mesh)
        {
            if (!shapes.TryGetValue(mesh, out var shape))
                shapes[mesh] = shape = new Shape(mesh);
            Vertices += shape.Points.Length;
            RawVertices += mesh.vertexCount;
            Triangles += shape.Triangles;
            return shape;
        }

        void Widen(Transform owner, Vector3[] points)
        {
            var toWorld = owner.localToWorldMatrix;
            foreach (var point in points)
            {
                var placed = toWorld.MultiplyPoint3x4(point);
                var sum = (double)placed.x + placed.y + placed.z;
                if (double.IsNaN(sum) || double.IsInfinity(sum))
                    throw new OperationException($"{owner.name} has a vertex that is not a finite number");
                low = Vector3.Min(low, placed);
                high = Vector3.Max(high, placed);
            }
        }

        static Vector3[] Posed(SkinnedMeshRenderer skin)
        {
            var baked = new Mesh();
            try
            {
                // True takes the transform's scale out again, which leaves the object's own space.
                skin.BakeMesh(baked, true);
                return baked.vertices;
            }
            finally
            {
                Object.DestroyImmediate(baked);
            }
        }

        sealed class Shape
        {
            public readonly Vector3[] Points;
            public readonly long Triangles;
            readonly HashSet<int> corners = new HashSet<int>();

            public Shape(Mesh mesh)
            {
                // Unity would give an empty array, and the count would be wrong.
                if (EditorApplication.isPlaying && !mesh.isReadable)
                    throw new OperationException($"the mesh {mesh.name} cannot be read in Play mode; leave it first");
                for (var part = 0; part < mesh.subMeshCount; part++)
                {
                    var topology = mesh.GetTopology(part);
                    if (topology != MeshTopology.Triangles && topology != MeshTopology.Quads)
                        continue;
                    var indices = mesh.GetIndices(part);
                    Triangles += indices.Length / (topology == MeshTopology.Triangles ? 3 : 2);
                    corners.UnionWith(indices);
                }
                // Unity splits a vertex at each seam and hard edge.
                Points = OnFaces(mesh.vertices).Distinct(new SamePosition()).ToArray();
            }

            /// <summary>Formats and importers differ on keeping any other vertex.</summary>
            public Vector3[] OnFaces(Vector3[] vertices)
            {
                return corners.Select(index => vertices[index]).ToArray();
            }
        }

        /// <summary>Vector3's == is approximate, and its hash may tell 0 from -0.</summary>
        sealed class SamePosition : IEqualityComparer<Vector3>
        {
            public bool Equals(Vector3 a, Vector3 b) => a.x == b.x && a.y == b.y && a.z == b.z;

            public int GetHashCode(Vector3 a) => unchecked((Hash(a.x) * 92821 + Hash(a.y)) * 92821 + Hash(a.z));

            static int Hash(float value) => value == 0 ? 0 : value.GetHashCode();
        }
    }
}
