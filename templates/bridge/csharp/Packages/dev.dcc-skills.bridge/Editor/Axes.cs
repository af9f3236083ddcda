using UnityEngine;

namespace DccSkills
{
    /// <summary>
    /// Between Unity's axes (left-handed, Y up) and the catalog's (right-handed, Z up). X is the
    /// axis that is mirrored, as in Unity's importer, so an asset measures the same in every host.
    /// </summary>
    public static class Axes
    {
        public static Vector3 ToUnity(double x, double y, double z)
        {
            return new Vector3((float)(0 - x), (float)z, (float)(0 - y));
        }

        public static double[] FromUnity(Vector3 point)
        {
            return new double[] { 0 - point.x, 0 - point.z, point.y };
        }
    }
}
