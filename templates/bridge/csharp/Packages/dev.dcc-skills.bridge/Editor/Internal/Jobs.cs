using System.Collections.Generic;
using System.Linq;

namespace DccSkills.Internal
{
    /// <summary>What is known of a job. It holds only data, so that it can outlast its domain.</summary>
    sealed class Job
    {
        [Wire("id")] public string Id;
        [Wire("key")] public string Key;
        [Wire("state")] public string State = "queued";
        [Wire("progress")] public Table Progress;
        [Wire("result")] public string Result;
        [Wire("size")] public long Size;
        [Wire("error")] public Table Error;

        public Table Report()
        {
            var report = new Table { ["job_id"] = Id, ["key"] = Key, ["state"] = State };
            if (Progress != null)
                report["progress"] = Progress;
            if (Result != null)
                report["result"] = new RawJson(Result);
            if (Error != null)
                report["error"] = Error;
            return report;
        }
    }

    /// <summary>A session's finished jobs, and how many it has started.</summary>
    sealed class Jobs
    {
        [Wire("count")] public long Count;
        [Wire("finished")] public List<Job> Finished = new List<Job>();

        public void Retire(Job job)
        {
            Finished.Add(job);
            while (Finished.Count > Limits.FinishedJobs || Finished.Sum(each => each.Size) > Limits.FinishedJobBytes)
                Finished.RemoveAt(0);
        }
    }
}
