using System;
using System.Collections.Generic;
using System.Linq;

namespace DccSkills.Internal
{
    /// <summary>The queue between the network thread and the main thread.</summary>
    sealed class Work
    {
        public readonly Jobs Jobs;

        readonly object gate = new object();
        readonly List<Call> queue = new List<Call>();
        readonly string session;
        Call running;
        double cameRound = Clock.Steady;
        // Once it is stopped, what each call is told.
        Func<Call, OperationException> refusal;

        public Work(string session, Jobs jobs)
        {
            this.session = session;
            Jobs = jobs;
        }

        public Table Status()
        {
            lock (gate)
            {
                DropUnwanted();
                return new Table
                {
                    ["busy"] = running != null || Clock.Steady - cameRound > Limits.StallTime,
                    ["running"] = running?.Key,
                    ["queued"] = queue.Count,
                };
            }
        }

        public void Submit(Connection client, Table request)
        {
            lock (gate)
            {
                var isJob = request.Text("method") == "call" && request.Flag("job");
                var job = isJob ? new JobCall($"{session}.{Jobs.Count + 1}", request) : null;
                var call = (Call)job ?? new AwaitedCall(client, request);
                if (refusal != null)
                    throw refusal(call);
                DropUnwanted();
                if (queue.Count >= Limits.Queue)
                    throw new OperationException($"the host's queue is at its limit of {Limits.Queue} calls", "host_busy");
                queue.Add(call);
                if (job == null)
                    return;
                Jobs.Count++;
                // Under the lock, so that the id is out before the body can end the editor.
                client.Send(new Table { ["id"] = request["id"], ["result"] = new Table { ["job_id"] = job.Job.Id } });
            }
        }

        public Table JobReport(string id)
        {
            lock (gate)
            {
                var jobs = queue.Append(running).OfType<JobCall>().Select(call => call.Job).Concat(Jobs.Finished);
                var job = jobs.FirstOrDefault(each => each.Id == id);
                if (job == null)
                {
                    throw new OperationException(
                        $"this session has no job {id}; it keeps the last {Limits.FinishedJobs} that finished",
                        "invalid_params");
                }
                return job.Report();
            }
        }

        public void Cancel(Predicate<Call> isChosen)
        {
            lock (gate)
            {
                Drop(isChosen, Saying("cancelled", "was cancelled before it started"));
                if (running != null && isChosen(running))
                    running.IsAskedToStop = true;
            }
        }

        /// <summary>Refuse the queued calls and all that come, and ask the running one to end.</summary>
        public void Stop(string code, string what)
        {
            lock (gate)
            {
                refusal = Saying(code, what);
                Drop(call => true, refusal);
                Cancel(call => true);
            }
        }

        /// <summary>Do what is due on the network thread.</summary>
        public void Tick()
        {
            lock (gate)
            {
                DropUnwanted();
                running?.Tick();
            }
        }

        /// <summary>Give the main thread its next call, which now counts as running, or null.</summary>
        public Call Take()
        {
            lock (gate)
            {
                cameRound = Clock.Steady;
                DropUnwanted();
                // A body that opens a modal window may bring us here again.
                if (running != null || queue.Count == 0)
                    return null;
                running = queue[0];
                queue.RemoveAt(0);
                return running;
            }
        }

        /// <summary>Answer under the lock, so that no later status names the call.</summary>
        public void Finish(Action answer)
        {
            lock (gate)
            {
                answer();
                Retire(running);
                running = null;
                cameRound = Clock.Steady;
            }
        }

        static Func<Call, OperationException> Saying(string code, string what)
        {
            return call => new OperationException($"{call.Key} {what}", code);
        }

        void DropUnwanted()
        {
            if (queue.Count == 0)
                return;
            queue.RemoveAll(call => !call.IsWanted);
            Drop(call => call.Deadline <= Clock.Unix, Saying("timeout", "timed out in the queue, and did not run"));
        }

        void Drop(Predicate<Call> isChosen, Func<Call, OperationException> error)
        {
            foreach (var call in queue.FindAll(isChosen))
            {
                queue.Remove(call);
                call.Fail(error(call));
                Retire(call);
            }
        }

        void Retire(Call call)
        {
            if (call is JobCall)
                Jobs.Retire(((JobCall)call).Job);
        }
    }
}
