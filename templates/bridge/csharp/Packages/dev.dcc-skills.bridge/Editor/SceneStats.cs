using System.Collections.Generic;

namespace DccSkills
{
    /// <summary>What a scene or a file holds, in dcc-mcp-core's wire form.</summary>
    public sealed class SceneStats
    {
        /// <summary>Top-level objects, less any root that an importer adds.</summary>
        [Wire("object_count")] public long ObjectCount;

        /// <summary>Distinct positions, summed over each placed mesh.</summary>
        [Wire("vertex_count")] public long VertexCount;

        /// <summary>Whether there is at least one face.</summary>
        [Wire("has_mesh")] public bool HasMesh;

        /// <summary>How it was counted, and further totals. No comparison reads it.</summary>
        [Wire("extra")] public Dictionary<string, object> Extra = new Dictionary<string, object>();
    }
}
