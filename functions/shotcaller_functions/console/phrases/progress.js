import { phrases } from "../core/i18n.js";

export default phrases({
  video_title: ["Your video", "你的视频"],
  image_title: ["Your images", "你的图片"],
  progress: ["Progress", "进度"],
  stepOrdered: ["Ordered", "已下单"],
  stepMaking: ["Generating", "生成中"],
  stepMakingParts: ["{done} of {total} made", "已生成 {done}/{total}"],
  stepJoining: ["Finishing", "合成"],
  stepReady: ["Ready", "完成"],
  segment: ["Segment {n}", "第 {n} 段"],
  picture: ["Image {n}", "第 {n} 张"],

  // The statuses of tasks and segments.
  queued: ["Queued", "排队中"],
  running: ["In progress", "制作中"],
  uncertain: ["Being checked", "核实中"],
  succeeded: ["Ready", "已完成"],
  failed: ["Failed", "失败"],
  cancelled: ["Cancelled", "已取消"],
  partly: ["Partly done", "部分完成"],
  pending: ["Waiting", "等待中"],
  claimed: ["Sending", "提交中"],
  accepted: ["Generating", "生成中"],
  delivered: ["Done", "已完成"],

  uncertainTitle: ["We don't know yet whether the order arrived", "暂时无法确定订单是否送达"],
  uncertainText: [
    "The provider did not answer clearly. Sending the order again could buy it twice, so we are checking instead. Its credits stay on hold, and are spent only if it is delivered. You need do nothing.",
    "服务商没有给出明确答复。重新提交可能重复购买，所以我们正在核实。这部分积分暂时冻结，只有交付后才会扣除，你无需操作。",
  ],
  stalledText: [
    "The rest is waiting for that answer. Cancelling returns the credits of what was not sent.",
    "其余部分正在等待核实结果。取消可退回尚未提交部分的积分。",
  ],

  // The classes of errors.
  temporary_title: ["A passing problem", "暂时出了点问题"],
  temporary_advice: [
    "Nothing is wrong with your request. Trying again usually works.",
    "你的需求没有问题，重试通常就能成功。",
  ],
  user_fixable_title: ["Something needs changing", "需要修改一下"],
  user_fixable_advice: ["The same request would fail again. Change it first.", "原样重试还会失败，请先修改。"],
  permission_title: ["Not allowed for this account", "当前账户没有权限"],
  permission_advice: [
    "Ask whoever runs this service to check the account and its access.",
    "请联系管理员检查账户和权限。",
  ],
  safety_title: ["Stopped by a content check", "未通过内容审核"],
  safety_advice: [
    "Reword the storyboard and retry, or start again with other images.",
    "请修改分镜后重试，或换一些图片重新开始。",
  ],
  permanent_title: ["This could not be made", "无法完成"],
  permanent_advice: [
    "Trying again is unlikely to help. Try another request, or tell whoever runs this service.",
    "重试多半无效。请换个需求，或联系管理员。",
  ],
  cancelled_title: ["Stopped", "已停止"],
  cancelled_advice: ["You pay only for what was delivered.", "只有已交付的部分会扣积分。"],

  spent: ["{credits} spent", "已用 {credits}"],
  held: ["{credits} on hold", "冻结 {credits}"],
  returned: ["{credits} returned", "已退回 {credits}"],
  cancel: ["Cancel", "取消"],
  cancelling: ["Cancelling…", "正在取消…"],
  cancelTitle: ["Cancel this order?", "取消这次制作？"],
  cancelText: [
    "What has not started is stopped, and its credits return. What the provider has already begun may still be finished and charged.",
    "尚未开始的部分会停止并退回积分。服务商已经开始的部分可能仍会完成并扣费。",
  ],
  cancelYes: ["Cancel the order", "取消制作"],
  retry: ["Confirm retry · {credits}", "确认重试 · {credits}"],
  retryEdited: ["Confirm retry with your edits · up to {credits}", "确认按修改重试 · 最多 {credits}"],
  download: ["Download", "下载"],
  downloadSegment: ["Download segment {n}", "下载第 {n} 段"],
  subtitles: ["Subtitles", "字幕"],
  timeline: ["Timeline", "时间线"],
  redo: ["Redo", "重做"],
  redoSegment: ["Redo segment {n}", "重做第 {n} 段"],
  redoWhole: ["Redo this video", "重做这条视频"],
  redoNote: ["What should be different? (optional)", "希望有什么不同？（可不填）"],
  redoExample: ["Warmer light, and hold the logo longer", "光线暖一些，logo 多停留一会儿"],
  redoHint: [
    "You see the price before anything is spent. The present video is kept.",
    "先看价格，再决定是否制作。现有视频会保留。",
  ],
  redoPrice: ["See the price", "查看价格"],
});
