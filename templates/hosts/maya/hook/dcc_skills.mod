+ dcc_skills 1.0 ./dcc_skills
