using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine.SceneManagement;

namespace DccSkills.Internal
{
    /// <summary>
    /// Tells the scenes that the person opened from those that an agent did, by what is open before
    /// and after each call. It holds only data, so that it can outlast its domain.
    /// </summary>
    sealed class Documents
    {
        [Wire("open")] public List<string> Open = new List<string>();
        [Wire("by_person")] public List<string> ByPerson = new List<string>();

        public Table Report()
        {
            Look(isPersons: true);
            return Records.Fields(this);
        }

        public T DuringCall<T>(bool isPersons, Func<T> run)
        {
            Look(isPersons: true);
            try
            {
                return run();
            }
            finally
            {
                Look(isPersons);
            }
        }

        void Look(bool isPersons)
        {
            // The game loads scenes of its own, and the editor's come back when it stops.
            if (EditorApplication.isPlaying)
                return;
            var now = Sorted(Enumerable.Range(0, SceneManager.sceneCount)
                .Select(index => SceneManager.GetSceneAt(index).path)
                .Where(asset => !string.IsNullOrEmpty(asset))
                .Select(asset => Path.GetFullPath(asset)));
            if (isPersons)
                ByPerson = Sorted(ByPerson.Except(Open.Except(now)).Concat(now.Except(Open)));
            Open = now;
        }

        static List<string> Sorted(IEnumerable<string> paths)
        {
            return paths.Distinct().OrderBy(path => path, StringComparer.Ordinal).ToList();
        }
    }
}
