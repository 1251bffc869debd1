# Gives nvcc's list of OBJECT's headers its full target. nvcc would leave spaces in it unescaped.
file(READ "${OBJECT}.d" rule)
string(FIND "${rule}" " : " colon)
string(SUBSTRING "${rule}" ${colon} -1 prerequisites)
string(REPLACE " " "\\ " target "${OBJECT}")
file(WRITE "${OBJECT}.d" "${target}${prerequisites}")
