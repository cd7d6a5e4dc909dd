#include "bookkeeping_names.h"

#include "base/macros.h"

const NamingRule naming_rules[] = {
    /* Qualtrics */
    {"qtotalduration qrecaptchascore recaptchascore qballotboxstuffing "
     "qrelevantidduplicate qrelevantidduplicatescore qrelevantidfraudscore qduplicaterespondent "
     "qstraightliningcount qstraightliningpercentage qunansweredpercentage responseset responseid "
     "locationaccuracy externalreference externaldatareference distributionchannel recordeddate ",
     ROLE_PARADATA, .marks = TOOL_QUALTRICS},
    {"durationinseconds locationlatitude locationlongitude ", ROLE_PARADATA,
     .marks = TOOL_QUALTRICS, .spelled = "[DL]*"},
    {"*firstclick *lastclick *pagesubmit ", ROLE_PARADATA, .marks = TOOL_QUALTRICS,
     .spelled = "?*[FLP]*[CS]*"},
    {"durationinseconds locationlatitude locationlongitude *firstclick *lastclick *pagesubmit "
     "*clickcount ",
     ROLE_PARADATA, .needs = TOOL_QUALTRICS},
    {"*do *do# ", ROLE_PARADATA, WHOLE_NUMBERS, .spelled = "*[0-9]_DO*"},

    /* LimeSurvey */
    {"lastpage submitdate datesubmitted startlanguage ", ROLE_PARADATA, .marks = TOOL_LIMESURVEY},
    {"interviewtime grouptime# ", ROLE_PARADATA, .needs = TOOL_LIMESURVEY},
    {"totaltime *#time ", ROLE_PARADATA, .needs = TOOL_LIMESURVEY},

    /* SoSci Survey */
    {"degtime timersi missrel qviewer questnnr maxpage ", ROLE_PARADATA, .marks = TOOL_SOSCI},
    {"timesum missing ", ROLE_PARADATA, .needs = TOOL_SOSCI},
    {"time# ", ROLE_PARADATA, .needs = TOOL_ANY_SURVEY, .spelled = "TIME[0-9][0-9][0-9]"},

    /* REDCap */
    {"redcaprepeatinstance redcaprepeatinstrument redcapeventname redcapsurveyidentifier "
     "redcapdataaccessgroup repeatinstance ",
     ROLE_PARADATA, .marks = TOOL_REDCAP},
    {"recordid ", ROLE_INDEX, .marks = TOOL_REDCAP},
    {"*complete ", ROLE_PARADATA, FORM_STATUS, .spelled = "*_complete"},

    /* The Open-Source Psychometrics Project, with each item's time and position */
    {"introelapse testelapse surveyelapse endelapse ", ROLE_PARADATA,
     .marks = TOOL_OPEN_PSYCHOMETRICS},
    {"q#i *#e screenw screenh screensize uniquenetworklocation source ipc latappxlotsoferr "
     "longappxlotsoferr ",
     ROLE_PARADATA, .needs = TOOL_OPEN_PSYCHOMETRICS},

    /* SurveyMonkey, Google and Microsoft Forms, Prolific, Mechanical Turk, KoboToolbox, jsPsych
     * and PsychoPy */
    {"collectorid customdata# totalapprovals totalrejections numapprovals numrejections "
     "prolificscore prolificpid submissionid completioncode worktimeinseconds "
     "assignmentdurationinseconds "
     "autoapprovaldelayinseconds lifetimeapprovalrate trialindex internalnodeid "
     "*thisrepn *thistrialn ",
     ROLE_PARADATA, .marks = TOOL_OTHER_SURVEY},
    {"*thisn *thisindex ", ROLE_PARADATA, WHOLE_NUMBERS, .spelled = "*.this*"},
    {"id index parentindex version submissiontime ", ROLE_INDEX, .spelled = "_*"},

    /* Any of them */
    {"progress ", ROLE_PARADATA, MOSTLY_COMPLETE},
    {"progress finished seed timetaken timeelapsed completiontime approvalrate framerate "
     "surveyduration durationseconds *captchascore ipaddress pagetime# page#time timepage# ",
     ROLE_PARADATA, .needs = TOOL_ANY_SURVEY},
    {"status ", ROLE_PARADATA, FEW_CODES, .needs = TOOL_QUALTRICS},

    /* Indexes, among them pandas' and R's */
    {"unnamed# unnamed## indexlevel# rownames rowname rownumber rownum rowid rowindex seqn subject "
     "subj "
     "subjectid subjid subjectno subjectnr subjectnumber participant participantid participantno "
     "participantnumber respondent respondentid respondentno respondentnumber caseid caseno "
     "casenum casenumber sampleid sampleno samplenumber samplecodenumber patientid patientno "
     "patientnumber userid customerid studentid personid recordnumber serialno serialnumber "
     "idnumber ",
     ROLE_INDEX, WHOLE_NUMBERS},
    {"index idx row obs case record no nr number order ", ROLE_INDEX, COUNTING},
    {"level# ", ROLE_INDEX, COUNTING, .spelled = "level_0"},
    {"x# ", ROLE_INDEX, COUNTING, .spelled = "X.[1-9]"},
    {"# ", ROLE_INDEX, COUNTING, .spelled = "...[1-9]"},

    /* Labels */
    {"label labels class target cluster group segment category species "
     "cultivar classlabel clusterlabel grouplabel targetlabel truelabel trueclass truecluster "
     "truegroup targetclass latentclass predictedclass predictedlabel groundtruth ytrue ypred "
     "classid clusterid groupid labelid seuratclusters leiden louvain fold kfold ",
     ROLE_LABEL, FEW_CODES},

    /* Sampling designs */
    {"samplingweight surveyweight designweight caseweight poststratweight "
     "poststratificationweight pweight pspwght dweight anweight wtssall wtssnr wtssps wtint#yr "
     "wtmec#yr perwt hhwt fnlwgt llcpwt sdmvpsu sdmvstra ",
     ROLE_WEIGHT},
    {"sampleweight samplewt sampwt svywt finalwt finalwgt ipw ", ROLE_WEIGHT, AMONG_ANSWERS},
    {"weights weight# *weight wt wts *wgt *wght samplewt ipw ", ROLE_WEIGHT, ABOUT_ONE},
    {"psu strata stratum ", ROLE_WEIGHT, WHOLE_NUMBERS},

    /* The results in an export of this program's, and those that SPSS saves */
    {"kmeans kmedoids hclust dbscan hdbscan gmm kmeansold kmedoidsold hclustold dbscanold "
     "hdbscanold gmmold lpaold lcaold leiden leidenold kmeanslabel kmeanscluster ",
     ROLE_RESULT, FEW_CODES, .marks = TOOL_CLUSTERING},
    {"pca# ica# umap# tsne# pca#old ica#old umap#old tsne#old gmmp# gmmp#old lpap# lcap# "
     "hdbscanstrength outliersflag silhouetteneighbour carelesslongstring carelessirv "
     "carelessevenodd carelessmahalanobis carelessrandom carelessflag ",
     ROLE_RESULT, .marks = TOOL_ASTERISM, .spelled = "*.*"},
    {"factor# select# apply# factor#old ", ROLE_RESULT, .needs = TOOL_ASTERISM, .spelled = "*.*"},
    {"outliers pcr apply ", ROLE_RESULT, .needs = TOOL_ASTERISM, .spelled = "[a-z]*"},
    {"silhouette stability ", ROLE_RESULT, .needs = TOOL_CLUSTERING, .spelled = "[a-z]*"},
    {"fac## qcl# clu## tsc# ", ROLE_RESULT, .spelled = "[A-Z][A-Z][A-Z]*_[0-9]*"},
    {"filter ", ROLE_RESULT, .spelled = "filter_$"},
    {0},
};

_Static_assert(COUNT_OF(naming_rules) <= 64, "a set of rules is kept as bits");

const NamingRule naming_hints[] = {
    {"gender race ethnicity religion region country state site school channel condition "
     "treatment arm batch cohort diagnosis type outcome maritalstatus ",
     ROLE_LABEL, FEW_CODES},
    {"class classroom cluster group category species site batch ", ROLE_LABEL, WHOLE_NUMBERS},
    {"sex target label labels groundtruth ytrue ypred ", ROLE_LABEL, ANY_VALUES},
    {0},
};
